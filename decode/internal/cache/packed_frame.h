#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "framefeed/decode/internal/frames/decoded_frame.h"
#include "framefeed/io/caches/disk_cache.h"

// A frame as the cache holds it: its format, and then each plane in bands of rows. A band is packed
// alone, so that a crop need not unpack the others.
namespace framefeed::internal {

// Packs frames one after another into memory of its own, so that an entry is written in one piece.
class FramePacker {
 public:
  // It makes room for so many frames like the first at once.
  explicit FramePacker(int64_t frames = 1) : frames_(frames) {}

  // The result is valid while this object is.
  absl::StatusOr<std::string_view> Pack(const DecodedFrame& frame);

 private:
  int64_t frames_;
  std::vector<Tensor> memory_;
  int64_t used_ = 0;  // Of the last.
};

// What a reader will do with a frame.
struct FrameUse {
  std::optional<Size> upright = {};   // The size that the frame must stand for.
  PixelSource::Targets targets = {};  // Only the rows that these read are unpacked. None means all.
  // For a frame of bands, the format that it must have. Otherwise it must be one for Renderer.
  std::optional<kernels::ImageFormat> bands = {};
};

// Nothing unless the bytes are such a frame. Any bytes are safe to pass.
absl::StatusOr<std::optional<DecodedFrame>> UnpackFrame(std::string_view bytes,
                                                        const FrameUse& use);

// The same for a part of an entry, which may be damaged.
absl::StatusOr<std::optional<DecodedFrame>> ReadFrame(const DiskCache::Entry& entry, int part,
                                                      const FrameUse& use);

}  // namespace framefeed::internal

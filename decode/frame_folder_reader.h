#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "framefeed/decode/frame_source.h"
#include "framefeed/decode/image_decoder.h"

namespace framefeed {

struct FrameFolderOptions {
  // The rate at which the frames were taken.
  double fps = 30;
  // Takes only names that end like this, in any letter case; ".jpg" and ".jpeg" count as one. By
  // default, those of every image format.
  std::string suffix;
  // Keeps the latest frames decoded, up to this much. With 0, only the needed part is decoded.
  int64_t cache_bytes = 256 << 20;
  ImageOptions image;
  // Where frames are decoded and returned. A GPU keeps none.
  Device device;
};

// Image files as the frames of a video. They are decoded on demand, and must all have the first
// one's size. A forked child may go on using it.
class FrameFolderReader final : public FrameSource {
 public:
  // The images directly in a folder, with numbers in their natural order: 2.jpg before 10.jpg.
  // Hidden files are left out. There may be none.
  static absl::StatusOr<std::shared_ptr<FrameFolderReader>> Open(
      const std::string& folder, const FrameFolderOptions& options = {});
  // These files, in this order. Errors about all of them call them `name`.
  static absl::StatusOr<std::shared_ptr<FrameFolderReader>> OfFiles(
      std::string name, std::vector<std::string> paths, const FrameFolderOptions& options = {});

  const std::string& name() const override { return name_; }
  int64_t size() const override { return std::ssize(paths()); }
  Size frame_size() const override;
  Rational frame_rate() const override { return frame_rate_; }
  double duration() const override { return static_cast<double>(size()) / fps(); }
  absl::StatusOr<TimeSpan> Timestamp(int64_t index) const override;

  const std::vector<std::string>& paths() const;

 private:
  class Pixels;

  explicit FrameFolderReader(Device device) : FrameSource(device, DType::kUint8) {}
  Picture ClipOf(std::vector<int64_t> frames, int clips) const override;

  std::string name_;
  Rational frame_rate_;
  std::shared_ptr<const Pixels> pixels_;
};

// Image files as clips of equal length, opening no others. Requires at least one.
absl::StatusOr<Picture> DeferFrameFiles(const std::vector<std::string>& paths, int clips,
                                        const ImageOptions& options);

}  // namespace framefeed

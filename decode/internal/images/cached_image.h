#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "framefeed/decode/image_decoder.h"
#include "framefeed/decode/internal/cache/cached_picture.h"

namespace framefeed::internal {

// One image in the cache, with an entry for each reduction at which it has been decoded.
class CachedImage {
 public:
  // Nothing if the options have no cache, or the source cannot be cached.
  static std::optional<CachedImage> Of(const ByteSource& source, const ImageOptions& options);

  // Nothing unless the cache has the image, or its header.
  std::optional<ImageHeader> FindHeader() const;
  // For an image whose size is needed though its pixels may never be.
  void KeepHeader(const ImageHeader& header) const;
  // Whether the file is still the one that was opened.
  bool IsOf(const ByteSource& source) const { return source.version() == key_.version; }

  // As FindOrDecode, for the image of this header.
  absl::StatusOr<std::optional<DecodedFrame>> Frame(
      const ImageHeader& header, int reduction, const FrameUse& use,
      const std::function<absl::StatusOr<DecodedFrame>()>& decode) const;
  // The same for the frame that `use.bands` describes, which is kept beside any of 8-bit RGB.
  absl::StatusOr<std::optional<DecodedFrame>> Bands(
      const ImageHeader& header, const FrameUse& use,
      const std::function<absl::StatusOr<DecodedFrame>()>& decode) const;

 private:
  CachedImage(CacheKey key, const ImageOptions& options)
      : resources_(options.resources), key_(std::move(key)), dct_scaling_(options.dct_scaling) {}

  CacheKey KeyOf(int reduction) const;
  CacheKey KeyOfBands() const { return key_.With("bands"); }
  absl::StatusOr<std::optional<DecodedFrame>> FrameAt(
      const CacheKey& key, const ImageHeader& header, const FrameUse& use, int64_t raw_bytes,
      const std::function<absl::StatusOr<DecodedFrame>()>& decode) const;

  Resources resources_;
  CacheKey key_;
  bool dct_scaling_;
};

// Nothing unless the note is of a sound header. Any bytes are safe to pass.
std::optional<ImageHeader> ParseHeaderNote(std::string_view note);

}  // namespace framefeed::internal

#pragma once

#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "framefeed/decode/image_decoder.h"
// The headers of the formats that OpenCV decodes. It can tell a size only by decoding.

namespace framefeed::internal {

enum class OtherFormat { kWebp, kTiff, kBmp, kGif, kAvif };

std::optional<OtherFormat> RecognizeOtherFormat(std::string_view start);

struct OtherHeader {
  ImageHeader image;
  int deep_bits = 16;          // Of each sample, where OpenCV gives 16-bit ones.
  bool premultiplied = false;  // A TIFF's colours were multiplied by its alpha.
  // The places of a TIFF's ExtraSamples value and of a GIF's transparency flag, or 0.
  int64_t extra_samples = 0;
  int64_t transparency_flag = 0;
};

absl::StatusOr<OtherHeader> ReadOtherHeader(const ByteSource& source);

}  // namespace framefeed::internal

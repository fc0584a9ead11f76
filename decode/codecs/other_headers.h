#pragma once

#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "framefeed/decode/image_decoder.h"
// The headers of the formats that OpenCV decodes. It can tell a size only by decoding.

namespace framefeed::internal {

enum class OtherFormat { kWebp, kGif, kAvif };

std::optional<OtherFormat> RecognizeOtherFormat(std::string_view start);

struct OtherHeader {
  ImageHeader image;
  int deep_bits = 16;        // Of each sample, where OpenCV gives 16-bit ones.
  std::optional<Rect> crop;  // Of what OpenCV gives, where the file shows only a part of that.
};

absl::StatusOr<OtherHeader> ReadOtherHeader(const ByteSource& source);

}  // namespace framefeed::internal

#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "framefeed/core/data/tensor.h"
#include "framefeed/decode/image_decoder.h"

// Masks as their files store them, in PNG or in any linked format that can give labels.

namespace framefeed::internal {

struct StoredLabels {
  // uint8 (H, W): 0 and 1 for bits, grey values, palette indices, or for colours their indices in
  // the PASCAL VOC palette.
  Tensor labels;
  // A palette of only greys counts as kGreys, since tools make one of any grey picture.
  LabelSamples samples = LabelSamples::kGreys;
  // If a value is above 255, this has the high byte of each, and `labels` the low one. Otherwise it
  // is empty.
  Tensor high_bytes = {};
};

// The values that a reader of labels accepts.
enum class LabelRange { kUpTo255, kUpTo65535 };

// Any other colour, a value outside the range, and a mask that is drawn only in alpha are errors.
absl::StatusOr<StoredLabels> ReadStoredLabels(const std::string& path, const Resources& resources,
                                              LabelRange range = LabelRange::kUpTo255);

// By its extension, in any letter case.
bool IsMaskName(std::string_view name);

}  // namespace framefeed::internal

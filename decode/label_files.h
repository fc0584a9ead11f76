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
};

// Any other colour, a value above 255, and a mask that is drawn only in alpha are errors.
absl::StatusOr<StoredLabels> ReadStoredLabels(const std::string& path, const Resources& resources);

// By its extension, in any letter case.
bool IsMaskName(std::string_view name);

}  // namespace framefeed::internal

#pragma once

#include <span>

#include "absl/status/statusor.h"
#include "framefeed/core/data/annotation.h"

// What label maps and other dense maps need besides their picture's moves, whatever their type.
namespace framefeed::internal {

// The masks' fill, for each of their channels.
inline ChannelValues PaddingOf(const Masks& masks) { return {masks.fill, masks.fill, masks.fill}; }

// Sets every element. An integer type gets the nearest number that it holds. Requires a type that
// pictures have, or 16-bit floats.
void FillWith(float value, const Tensor& tensor);

// Requires uint8.
absl::StatusOr<Tensor> AsInt32(const Tensor& labels);
// Makes uint8 labels int32, which renders them. Any others stay as they are.
absl::Status WidenLabels(Picture& labels);
// Whether a sample's labels need int32 may depend on their values, so those that are to be joined
// are all widened if one is.
absl::Status WidenLabelsAlike(std::span<Picture> parts);

}  // namespace framefeed::internal

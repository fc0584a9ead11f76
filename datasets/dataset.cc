#include "framefeed/datasets/dataset.h"

#include "framefeed/core/status.h"

namespace framefeed {

absl::StatusOr<SampleShape> ShapeByLoading(const Dataset& dataset, int64_t index) {
  FF_ASSIGN_OR_RETURN(const Sample sample, dataset.Load({.index = index, .random = Random(index)}));
  return ShapeOfSample(sample);
}

absl::StatusOr<SampleShape> ShapeOfSample(const Sample& sample) {
  for (const auto& [key, value] : sample.fields) {
    if (const auto* picture = std::get_if<Picture>(&value))
      return SampleShape{picture->size(), picture->frames_per_view()};
  }
  return InvalidArgument("it has no picture");
}

}  // namespace framefeed

#include "framefeed/datasets/catalog.h"

#include "framefeed/core/status.h"

namespace framefeed::internal {

const Catalog& Catalog::Of(const Dataset& dataset) {
  static const auto* const blank = new Catalog;
  const auto* const own = dynamic_cast<const Catalog*>(&dataset);
  return own ? *own : *blank;
}

absl::StatusOr<std::vector<double>> Catalog::NumbersIn(const std::string& column) const {
  return InvalidArgument("the dataset has no list, and so no column '", column, "'");
}

absl::StatusOr<SampleShape> ShapeOf(const Dataset& dataset, int64_t index) {
  FF_ASSIGN_OR_RETURN(const std::optional<SampleShape> known,
                      Catalog::Of(dataset).KnownShapeOf(index));
  if (known) return *known;
  FF_ASSIGN_OR_RETURN(const Sample sample, dataset.Get(index, Random(index)));
  for (const auto& [key, value] : sample.fields) {
    if (const auto* picture = std::get_if<Picture>(&value))
      return SampleShape{picture->size(), picture->frames_per_view()};
  }
  return InvalidArgument("it has no picture");
}

}  // namespace framefeed::internal

#include "framefeed/table/table.h"

#include "framefeed/core/status.h"

namespace framefeed {

absl::StatusOr<SampleShape> Table::ShapeOf(int64_t) const {
  return MakeError(absl::StatusCode::kUnimplemented, "the dataset's table states no shapes");
}

absl::StatusOr<std::vector<double>> Table::NumbersIn(const std::string& column) const {
  return InvalidArgument("the dataset has no list, and so no column '", column, "'");
}

}  // namespace framefeed

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "framefeed/core/resources.h"
#include "framefeed/table/arrow/arrow_column.h"
#include "framefeed/table/listing/typed_rows.h"

namespace framefeed::internal {

// The rows of a table that the host language has lent under the name `list`: those that `order`
// numbers, or else all. A cell that holds a file becomes a CellPath, which the resources' known
// files then lead to the table's own memory.
absl::StatusOr<std::unique_ptr<TypedRows>> OpenArrowRows(const std::string& list, ArrowTable table,
                                                         std::optional<std::vector<int64_t>> order,
                                                         const Resources& resources);

}  // namespace framefeed::internal

#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "framefeed/table/listing/file_table.h"
#include "framefeed/table/listing/list_columns.h"

// Where a list has no column called label, start or end, one of another usual name stands in. A
// column that may be meant so but cannot be understood is an error.

namespace framefeed::internal {

// For each column, its cells in the list's first rows that are not empty.
using FirstCells = std::vector<std::vector<std::string>>;

void AssignStandIns(const FirstCells& cells, const Media& media, std::vector<Column>& columns);

// Refuses columns without a role that seem to hold the labels or times that `list` lacks.
absl::Status CheckUnusedColumns(const std::vector<Column>& columns, const FirstCells& cells,
                                const Media& media, const std::string& list);

// Refuses a second column that could stand in for the labels, if it groups the rows otherwise.
absl::Status CheckRivalLabels(const std::vector<Column>& columns, const FileTable& table,
                              const std::string& list);

}  // namespace framefeed::internal

#pragma once

#include <span>
#include <string>
#include <vector>

#include "framefeed/table/listing/list_columns.h"
#include "framefeed/table/listing/typed_rows.h"

// A table from Arrow or Parquet says which of its columns hold files, and may say which hold labels
// and what their classes are called. That counts for more than a column's name, and for less than
// the config.

namespace framefeed::internal {

// In these two, `declared` is by column, and `list` is for errors to name.

// Gives the path's role to a column of files, unless `paths_are_settled`, and no role to the
// others.
absl::Status AssignDeclaredFiles(std::span<const DeclaredColumn> declared, const Media& media,
                                 bool paths_are_settled, const std::string& list,
                                 std::vector<Column>& columns);
absl::Status AssignDeclaredLabels(std::span<const DeclaredColumn> declared, const std::string& list,
                                  std::vector<Column>& columns);

// The table's labels are numbers that count through `declared`. They keep their names, and take
// their places among the config's `classes` if there are any. Classes that only rename the declared
// ones leave the numbers as they are.
absl::Status NameDeclaredLabels(const std::vector<std::string>& declared,
                                const std::vector<std::string>& classes, FileTable& table);

}  // namespace framefeed::internal

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace framefeed::internal {

// A table that the host language has lent to a dataset is named by this and a number.
inline constexpr std::string_view kHostTablePrefix = "python://";

// A path that leads to a file in a table's cell, as "train.parquet/image/17/cat.jpg" does. The
// table is a Parquet file, or one of the host language. The last component is only for people to
// read and for its extension, and may be absent.
struct CellPath {
  static std::optional<CellPath> Of(const std::string& path);
  // Whether the cells of a table at `location` have paths.
  static bool CanLeadInto(std::string_view location);

  // It ends in the last component of `name`, if there is one.
  std::string Text(std::string_view name = "") const;

  std::string table;
  std::string column;
  int64_t row = 0;  // From 0.
};

}  // namespace framefeed::internal

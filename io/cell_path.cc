#include "framefeed/io/cell_path.h"

#include <algorithm>
#include <filesystem>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

bool CellPath::CanLeadInto(std::string_view location) {
  return WithoutQuery(location).ends_with(".parquet") ||
         (location.starts_with(kHostTablePrefix) &&
          location.find('/', kHostTablePrefix.size()) == location.npos);
}

std::optional<CellPath> CellPath::Of(const std::string& path) {
  const std::string_view plain = WithoutQuery(path);
  if (!absl::StrContains(plain, ".parquet/") && !plain.starts_with(kHostTablePrefix))
    return std::nullopt;
  const std::vector<std::string_view> parts = absl::StrSplit(plain, '/');
  for (const size_t after_table : {3, 2}) {
    if (parts.size() <= after_table) continue;
    const std::string_view column = parts[parts.size() - after_table];
    const std::string_view row = parts[parts.size() - after_table + 1];
    CellPath cell = {absl::StrCat(plain.substr(0, column.data() - plain.data() - 1),
                                  std::string_view(path).substr(plain.size())),
                     PercentDecoded(column)};
    if (!CanLeadInto(cell.table) || !std::ranges::all_of(row, absl::ascii_isdigit) ||
        !absl::SimpleAtoi(row, &cell.row))
      continue;
    // Spark gives such a name to a folder of Parquet files.
    if (std::error_code ignored; !IsUrl(path) && std::filesystem::is_directory(cell.table, ignored))
      continue;
    if (SchemeOf(path).starts_with("http")) cell.column = PercentDecoded(cell.column);
    return cell;
  }
  return std::nullopt;
}

std::string CellPath::Text(std::string_view name) const {
  name = WithoutQuery(name);
  name.remove_prefix(name.find_last_of(std::string_view("/\\\0", 3)) + 1);
  const std::string component =
      absl::StrReplaceAll(column, {{"%", "%25"}, {"/", "%2F"}, {"\\", "%5C"}, {":", "%3A"}});
  return JoinPath(table, absl::StrCat(component, "/", row, name.empty() ? "" : "/", name));
}

}  // namespace framefeed::internal

#include "framefeed/table/listing/path_template.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "framefeed/core/status.h"
#include "framefeed/io/location.h"
#include "framefeed/table/listing/label_numbering.h"

namespace framefeed::internal {

namespace {

absl::StatusOr<int> DigitsOf(std::string_view format) {
  constexpr int kMostDigits = 32;
  if (format.empty()) return -1;
  if (format == "d") return 0;
  int digits = 0;
  if (format.starts_with('0') && absl::SimpleAtoi(absl::StripSuffix(format, "d"), &digits) &&
      digits <= kMostDigits)
    return digits;
  return InvalidArgument("path_template has the format '", format,
                         "', but knows only d and such as 06d");
}

// Within the path or query of an HTTP URL, a cell is percent-encoded. A cell that gives the URL's
// start, its host or its whole query is part of a URL already.
std::string AsPartOf(const std::string& start, const std::string& cell) {
  const std::string scheme = SchemeOf(start);
  const bool is_past_host = (scheme == "http" || scheme == "https") &&
                            start.find('/', scheme.size() + std::size("://") - 1) != start.npos;
  return is_past_host && !start.ends_with('?') ? PercentEncoded(cell, "/") : cell;
}

}  // namespace

absl::StatusOr<PathTemplate> PathTemplate::Parse(std::string_view pattern,
                                                 const std::vector<std::string>& columns) {
  PathTemplate result;
  while (!pattern.empty()) {
    if (!pattern.starts_with('{') || pattern.starts_with("{{")) {
      result.end_ += pattern[0];
      pattern.remove_prefix(pattern.starts_with("{{") || pattern.starts_with("}}") ? 2 : 1);
      continue;
    }
    const size_t close = pattern.find('}');
    if (close == std::string_view::npos)
      return InvalidArgument("path_template has a { without its }");
    const auto [name, format] = std::pair<std::string, std::string>(
        absl::StrSplit(pattern.substr(1, close - 1), absl::MaxSplits(':', 1)));
    const auto column = std::ranges::find_if(columns, [&name = name](const std::string& own) {
      return absl::EqualsIgnoreCase(own, name);
    });
    if (column == columns.end())
      return InvalidArgument("path_template needs a column '", name, "', but there are only ",
                             absl::StrJoin(columns, ", "));
    FF_ASSIGN_OR_RETURN(const int digits, DigitsOf(format));
    result.fields_.push_back({std::exchange(result.end_, ""), name,
                              static_cast<size_t>(column - columns.begin()), digits});
    pattern.remove_prefix(close + 1);
  }
  if (result.fields_.empty())
    return InvalidArgument("path_template names no column, as {id}.mp4 would");
  return result;
}

bool PathTemplate::Uses(size_t column) const {
  return std::ranges::count(fields_, column, &Field::column) > 0;
}

absl::StatusOr<std::string> PathTemplate::Fill(const std::vector<std::string>& cells) const {
  std::string path;
  for (const Field& field : fields_) {
    const std::string& cell = cells[field.column];
    if (cell.empty())
      return InvalidArgument("its ", field.name, " is missing, which path_template needs");
    path += field.before;
    if (field.digits < 0) {
      path += AsPartOf(path, cell);
    } else if (const std::optional<int64_t> number = ParseLabelNumber(cell)) {
      absl::StrAppendFormat(&path, "%0*d", field.digits, *number);
    } else {
      return InvalidArgument("its ", field.name, " is '", cell,
                             "', but path_template needs a whole number");
    }
  }
  return path + end_;
}

}  // namespace framefeed::internal

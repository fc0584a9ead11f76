#include "framefeed/table/listing/list_dialect.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "framefeed/table/listing/list_columns.h"
#include "framefeed/table/listing/row_reader.h"

namespace framefeed::internal {
namespace {

constexpr std::string_view kDelimiters = "\t;, ";
// Titles and notes above a header may take this many rows.
constexpr int kRowsSearched = 20;

// How `text` begins when read with one delimiter.
ListDialect Try(std::string_view text, char delimiter, const Media& media, bool columns_given) {
  ListDialect dialect = {.delimiter = delimiter};
  RowReader rows(text, delimiter, media);
  std::vector<std::string> cells;
  for (int row = 0; row < kRowsSearched && rows.Next(cells).value_or(false); ++row) {
    if (std::ranges::any_of(cells, media.is_name)) {
      const bool path_may_be_later = columns_given || dialect.header_line > 0;
      if (cells.size() > 1 && (path_may_be_later || media.is_name(cells[0])))
        dialect.first_file_line = rows.line();
      break;
    }
    const bool names_path = std::ranges::any_of(
        cells, [&](const std::string& cell) { return RoleOf(cell, media) == Role::kPath; });
    const bool names_others =
        row == 0 && !cells[0].starts_with('#') && LooksLikeHeader(cells, media);
    if (names_path || names_others) {
      dialect.header_line = rows.line();
      dialect.header = cells;
    }
  }
  return dialect;
}

}  // namespace

// The delimiter is the first that sets a header's columns apart, or else a file's name.
ListDialect ListDialect::Of(std::string_view text, const Media& media, bool columns_given) {
  std::vector<ListDialect> tried;
  for (const char delimiter : kDelimiters)
    tried.push_back(Try(text, delimiter, media, columns_given));
  const ListDialect& best = *std::ranges::min_element(tried, {}, [](const ListDialect& dialect) {
    return std::pair(dialect.first_file_line.value_or(INT64_MAX), dialect.header.size() < 2);
  });
  if (best.header.size() > 1 || best.first_file_line) return best;
  // Paths alone, or paths without a known extension.
  const std::string_view line = absl::StripLeadingAsciiWhitespace(text).substr(0, 4096);
  const std::string_view row =
      absl::StripTrailingAsciiWhitespace(line.substr(0, line.find_first_of("\r\n")));
  for (const ListDialect& dialect : tried) {
    if (!media.is_name(row) && row.find(dialect.delimiter) != std::string_view::npos)
      return dialect;
  }
  return tried[0];
}

ListDialect ListDialect::WithHeader(std::string_view text, const Media& media) {
  ListDialect dialect;
  for (const char delimiter : kDelimiters) {
    RowReader rows(text, delimiter, media);
    dialect = {.delimiter = delimiter};
    while (rows.Next(dialect.header).value_or(false) && dialect.header[0].starts_with('#')) {
    }
    dialect.header_line = rows.line();
    if (dialect.header.size() > 1) break;
  }
  return dialect;
}

}  // namespace framefeed::internal

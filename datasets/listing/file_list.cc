#include "framefeed/datasets/listing/file_list.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>
#include <map>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/datasets/listing/label_numbering.h"
#include "framefeed/datasets/listing/row_reader.h"

namespace framefeed::internal {
namespace {

using Cells = std::vector<std::string>;

enum class Role { kPath, kLabel, kLabels, kStart, kEnd, kExtra };

constexpr std::string_view kDelimiters = "\t;, ";
// Titles and notes above a header may take this many rows.
constexpr int kRowsSearched = 20;

Role RoleOf(std::string_view column, const Media& media) {
  static const auto& kRoles = *new std::map<std::string, Role>{
      {"path", Role::kPath},       {"file", Role::kPath},       {"filename", Role::kPath},
      {"filepath", Role::kPath},   {"label", Role::kLabel},     {"class", Role::kLabel},
      {"labels", Role::kLabels},   {"start", Role::kStart},     {"startsec", Role::kStart},
      {"starttime", Role::kStart}, {"timestart", Role::kStart}, {"end", Role::kEnd},
      {"endsec", Role::kEnd},      {"endtime", Role::kEnd},     {"timeend", Role::kEnd}};
  const std::string name = absl::StrReplaceAll(absl::AsciiStrToLower(column),
                                               {{"_", ""}, {" ", ""}, {"-", ""}, {"#", ""}});
  if (name == media.noun || name == absl::StrCat(media.noun, "path")) return Role::kPath;
  if (!media.timed && (name == "img" || name == "imgpath")) return Role::kPath;
  const auto found = kRoles.find(name);
  if (found == kRoles.end()) return Role::kExtra;
  const bool time = found->second == Role::kStart || found->second == Role::kEnd;
  return time && !media.timed ? Role::kExtra : found->second;
}

struct Dialect {
  char delimiter = ' ';
  int64_t header_line = 0;  // 0 if there is none.
  int64_t first_file_line = std::numeric_limits<int64_t>::max();
  Cells header;
};

// How `text` begins when read with one delimiter.
Dialect Try(std::string_view text, char delimiter, const ListOptions& options) {
  Dialect dialect = {.delimiter = delimiter};
  RowReader rows(text, delimiter, options.media);
  Cells cells;
  for (int row = 0; row < kRowsSearched && rows.Next(cells).value_or(false); ++row) {
    if (std::ranges::any_of(cells, options.media.is_name)) {
      const bool path_may_be_later = !options.columns.empty() || dialect.header_line > 0;
      if (cells.size() > 1 && (path_may_be_later || options.media.is_name(cells[0])))
        dialect.first_file_line = rows.line();
      break;
    }
    if (std::ranges::any_of(cells, [&](const std::string& cell) {
          return RoleOf(cell, options.media) == Role::kPath;
        })) {
      dialect.header_line = rows.line();
      dialect.header = cells;
    }
  }
  return dialect;
}

// The delimiter is the first that sets a header's path column apart, or else a file's name.
Dialect Detect(std::string_view text, const ListOptions& options) {
  std::vector<Dialect> tried;
  for (const char delimiter : kDelimiters) tried.push_back(Try(text, delimiter, options));
  const Dialect& best = *std::ranges::min_element(tried, {}, [](const Dialect& dialect) {
    return std::pair(dialect.first_file_line, dialect.header.size() < 2);
  });
  if (best.header.size() > 1 || best.first_file_line != Dialect().first_file_line) return best;
  // Paths alone, or paths without a known extension.
  const std::string_view line = absl::StripLeadingAsciiWhitespace(text).substr(0, 4096);
  const std::string_view row =
      absl::StripTrailingAsciiWhitespace(line.substr(0, line.find_first_of("\r\n")));
  for (const Dialect& dialect : tried) {
    if (!options.media.is_name(row) && row.find(dialect.delimiter) != std::string_view::npos)
      return dialect;
  }
  return tried[0];
}

class TableBuilder {
 public:
  TableBuilder(char delimiter, bool named, const ListOptions& options)
      : delimiter_(delimiter), named_(named), media_(options.media) {
    table_.multi_label = options.multi_label;
  }

  void ReserveFor(std::string_view text) {
    // Blank lines must not make it larger than the text could fill.
    const size_t rows = std::min<size_t>(std::ranges::count(text, '\n'), text.size() / 16) + 1;
    table_.paths.Reserve(rows, text.size());
    table_.labels.reserve(rows);
    table_.label_ends.reserve(rows);
  }

  absl::Status AddColumn(const std::string& name) {
    Role role = RoleOf(name, media_);
    if (role == Role::kLabels) {
      role = Role::kLabel;
      table_.multi_label = true;
    }
    if (role != Role::kExtra && std::ranges::count(roles_, role) > 0) {
      return InvalidArgument("the column '", name,
                             "' means the same as an earlier one; name them with `columns`");
    }
    roles_.push_back(role);
    if (role == Role::kExtra) table_.extras.push_back({name});
    return absl::OkStatus();
  }

  absl::Status AddRow(Cells& cells, int64_t line) {
    if (cells.size() > roles_.size()) FF_RETURN_IF_ERROR(JoinSurplus(cells));
    cells.resize(roles_.size());
    auto extra = table_.extras.begin();
    double start = 0;
    double end = std::numeric_limits<double>::infinity();
    for (size_t i = 0; i < cells.size(); ++i) {
      std::string& cell = cells[i];
      if (roles_[i] == Role::kPath) {
        if (cell.empty()) return InvalidArgument("the path is missing");
        if (cell.find('\\') != cell.npos) std::ranges::replace(cell, '\\', '/');
        table_.paths.Add(cell);
      } else if (roles_[i] == Role::kStart) {
        FF_RETURN_IF_ERROR(ReadSeconds(cell, start));
        table_.starts.push_back(start);
      } else if (roles_[i] == Role::kEnd) {
        FF_RETURN_IF_ERROR(ReadSeconds(cell, end));
        table_.ends.push_back(end);
      } else if (roles_[i] == Role::kExtra) {
        extra++->values.Add(cell);
      } else {
        AddLabels(cell, line);
      }
    }
    table_.label_ends.push_back(table_.labels.size());
    return start < end ? absl::OkStatus()
                       : InvalidArgument("the start, ", start, " s, is not before the end");
  }

  absl::StatusOr<FileTable> Finish(const Cells& classes) && {
    if (table_.label_ends.empty()) return InvalidArgument("it lists no ", media_.noun);
    if (table_.paths.size() == 0) return InvalidArgument("`columns` must include path");
    FF_RETURN_IF_ERROR(numbering_.Finish(classes, /*numbers_allowed=*/true, table_));
    std::erase_if(table_.extras, [](const FileTable::Extra& extra) { return extra.name.empty(); });
    return std::move(table_);
  }

 private:
  // The last column takes the rest of a row if that can only be more labels or more words.
  absl::Status JoinSurplus(Cells& cells) const {
    const std::span rest = std::span(cells).subspan(roles_.size() - 1);
    const bool labels = table_.multi_label && roles_.back() == Role::kLabel;
    const bool words =
        delimiter_ == ' ' && (roles_.back() == Role::kExtra ||
                              (roles_.back() == Role::kLabel && !ParseLabelNumber(rest[0]) &&
                               !ParseLabelNumber(rest.back())));
    if (!labels && !words) {
      return InvalidArgument(
          "the row has ", cells.size(), " cells where ", roles_.size(), " are expected; ",
          named_ ? "put quotes around a cell that contains the delimiter"
                 : "add a header, name the columns with `columns`, or set `multi_label`");
    }
    rest[0] = absl::StrJoin(rest, labels ? "|" : " ");
    return absl::OkStatus();
  }

  void AddLabels(std::string_view cell, int64_t line) {
    const auto add = [&](std::string_view label) {
      label = absl::StripAsciiWhitespace(label);
      if (!label.empty()) table_.labels.push_back(numbering_.Intern(label, line));
    };
    if (!table_.multi_label) return add(cell);
    // Names may contain spaces; numbers may be written as a bracketed list.
    const bool numbers = cell.find_first_not_of("0123456789.[] |;,") == std::string_view::npos;
    for (const std::string_view label :
         absl::StrSplit(cell, absl::ByAnyChar(numbers ? "[] |;," : "|;,")))
      add(label);
  }

  // Takes 75.5, or 1:15.5 with minutes and hours. An empty cell keeps the default.
  absl::Status ReadSeconds(std::string cell, double& seconds) const {
    if (cell.empty()) return absl::OkStatus();
    // Spreadsheets that separate with semicolons write a decimal comma.
    if (delimiter_ == ';') std::ranges::replace(cell, ',', '.');
    seconds = 0;
    for (const std::string_view part : absl::StrSplit(cell, absl::MaxSplits(':', 2))) {
      double value = 0;
      if (!absl::SimpleAtod(part, &value) || !std::isfinite(value) || std::signbit(value)) {
        return InvalidArgument("'", cell, "' is not a time such as 75.5 or 1:15.5");
      }
      seconds = seconds * 60 + value;
    }
    return absl::OkStatus();
  }

  char delimiter_;
  bool named_;
  Media media_;
  std::vector<Role> roles_;
  LabelNumbering numbering_;
  FileTable table_;
};

}  // namespace

absl::StatusOr<FileTable> ParseFileList(std::string_view text, const ListOptions& options) {
  if (text.find('\0') != std::string_view::npos) {
    return InvalidArgument(
        "it is not UTF-8 text; if it is UTF-16 or a workbook, save it as CSV in UTF-8");
  }
  absl::ConsumePrefix(&text, "\xEF\xBB\xBF");
  const Dialect dialect = Detect(text, options);
  Cells columns = options.columns.empty() ? dialect.header : options.columns;
  TableBuilder builder(dialect.delimiter, !columns.empty(), options);
  builder.ReserveFor(text);
  if (columns.empty()) columns = {"path", "label"};
  for (const std::string& column : columns) FF_RETURN_IF_ERROR(builder.AddColumn(column));

  const bool has_extensions = dialect.first_file_line != Dialect().first_file_line;
  RowReader rows(text, dialect.delimiter, options.media);
  for (Cells cells;;) {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    FF_ASSIGN_OR_RETURN(const bool more, rows.Next(cells));
    if (!more) break;
    if (rows.line() <= dialect.header_line || cells == dialect.header) continue;
    if (has_extensions && std::ranges::none_of(cells, options.media.is_name)) {
      if (cells[0].starts_with('#') ||
          (rows.line() < dialect.first_file_line && !options.columns.empty()))
        continue;
      // Other extensions are fine, but a title, a total or a header of unknown names has none.
      if (std::ranges::none_of(cells, [](const std::string& cell) {
            return std::ranges::any_of(std::filesystem::path(cell).extension().string(),
                                       absl::ascii_isalpha);
          })) {
        return InvalidArgument("line ", rows.line(), ": '", cells[0], "' is not ",
                               options.media.timed ? "a " : "an ", options.media.noun,
                               "'s path; a header needs a ",
                               "column called path, and a note must start with #");
      }
    }
    if (const absl::Status status = builder.AddRow(cells, rows.line()); !status.ok()) {
      return WithContext(status, absl::StrCat("line ", rows.line()));
    }
  }
  return std::move(builder).Finish(options.classes);
}

}  // namespace framefeed::internal

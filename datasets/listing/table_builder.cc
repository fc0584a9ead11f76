#include "framefeed/datasets/listing/table_builder.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/datasets/listing/label_cells.h"

namespace framefeed::internal {

namespace {

bool ReachesMeta(const Column& column) { return column.role == Role::kExtra || column.stands_in; }

}  // namespace

TableBuilder::TableBuilder(Options options)
    : options_(std::move(options)), numbering_(options_.unit) {
  table_.multi_label = options_.multi_label;
}

void TableBuilder::Expect(std::string_view text) {
  all_utf8_ = IsUtf8(text);
  // Blank lines must not make it larger than the text could fill.
  const size_t rows = std::min<size_t>(std::ranges::count(text, '\n'), text.size() / 16) + 1;
  table_.paths.Reserve(rows, text.size());
  table_.labels.reserve(rows);
  table_.label_ends.reserve(rows);
}

absl::Status TableBuilder::AddColumn(Column column) {
  if (!IsUtf8(column.name)) return NotUtf8();
  if (column.role == Role::kLabels) {
    column.role = Role::kLabel;
    table_.multi_label = true;
  }
  if (column.role != Role::kExtra && std::ranges::count(columns_, column.role, &Column::role) > 0) {
    return InvalidArgument("the column '", column.name,
                           "' means the same as an earlier one; name them with `columns`");
  }
  if (ReachesMeta(column)) table_.extras.push_back({column.name});
  columns_.push_back(std::move(column));
  return absl::OkStatus();
}

absl::Status TableBuilder::AddRow(Cells& cells, int64_t number) {
  const absl::Status status = AddCells(cells, number);
  return status.ok() ? status : WithContext(status, absl::StrCat(options_.unit, " ", number));
}

absl::Status TableBuilder::AddCells(Cells& cells, int64_t number) {
  if (cells.size() > columns_.size()) FF_RETURN_IF_ERROR(JoinSurplus(cells));
  cells.resize(columns_.size());
  if (options_.path_template) {
    FF_ASSIGN_OR_RETURN(std::string path, options_.path_template->Fill(cells));
    FF_RETURN_IF_ERROR(AddPath(path));
  }
  auto extra = table_.extras.begin();
  double start = 0;
  double end = std::numeric_limits<double>::infinity();
  for (size_t i = 0; i < cells.size(); ++i) {
    std::string& cell = cells[i];
    const Role role = columns_[i].role;
    if (!all_utf8_ && !IsUtf8(cell)) {
      if (role != Role::kPath) return NotUtf8();
      if (!table_.first_odd_path) table_.first_odd_path = table_.paths.size();
    }
    if (ReachesMeta(columns_[i])) extra++->values.Add(cell);
    if (role == Role::kPath) {
      FF_RETURN_IF_ERROR(AddPath(cell));
    } else if (role == Role::kStart) {
      FF_RETURN_IF_ERROR(ReadSeconds(cell, start));
      table_.starts.push_back(start);
    } else if (role == Role::kEnd) {
      FF_RETURN_IF_ERROR(ReadSeconds(cell, end));
      table_.ends.push_back(end);
    } else if (role == Role::kLabel) {
      FF_RETURN_IF_ERROR(AddLabels(cell, number));
    }
  }
  table_.label_ends.push_back(table_.labels.size());
  return start < end ? absl::OkStatus()
                     : InvalidArgument("the start, ", start, " s, is not before the end");
}

absl::Status TableBuilder::AddPath(std::string& path) {
  if (path.empty()) return InvalidArgument("the path is missing");
  if (path.find('\0') != path.npos) return InvalidArgument("the path has a zero byte in it");
  if (path.find('\\') != path.npos) std::ranges::replace(path, '\\', '/');
  table_.paths.Add(path);
  return absl::OkStatus();
}

absl::StatusOr<FileTable> TableBuilder::Finish(const Cells& classes,
                                               std::span<const CellKind> kinds) && {
  if (table_.label_ends.empty()) return InvalidArgument("it lists no ", options_.media.noun);
  if (table_.paths.size() == 0) return InvalidArgument("`columns` must include path");
  FF_RETURN_IF_ERROR(numbering_.Finish(classes, /*numbers_allowed=*/true, table_));
  auto extra = table_.extras.begin();
  for (size_t i = 0; i < std::min(columns_.size(), kinds.size()); ++i) {
    if (ReachesMeta(columns_[i])) extra++->kind = kinds[i];
  }
  std::erase_if(table_.extras, [](const FileTable::Extra& each) { return each.name.empty(); });
  return std::move(table_);
}

// The last column takes the rest of a row if that can only be more labels or more words.
absl::Status TableBuilder::JoinSurplus(Cells& cells) const {
  const std::span rest = std::span(cells).subspan(columns_.size() - 1);
  const bool labels = table_.multi_label && columns_.back().role == Role::kLabel;
  const bool words =
      options_.delimiter == ' ' && (columns_.back().role == Role::kExtra ||
                                    (columns_.back().role == Role::kLabel &&
                                     !ParseLabelNumber(rest[0]) && !ParseLabelNumber(rest.back())));
  if (!labels && !words) {
    return InvalidArgument(
        "the row has ", cells.size(), " cells where ", columns_.size(), " are expected; ",
        options_.named ? "put quotes around a cell that contains the delimiter"
                       : "add a header, name the columns with `columns`, or set `multi_label`");
  }
  rest[0] = absl::StrJoin(rest, labels ? "|" : " ");
  return absl::OkStatus();
}

absl::Status TableBuilder::AddLabels(std::string_view cell, int64_t line) {
  const auto add = [&](std::string_view label) {
    label = absl::StripAsciiWhitespace(label);
    if (!label.empty()) table_.labels.push_back(numbering_.Intern(label, line));
  };
  if (const auto items = ItemsOfListCell(cell)) {
    if (items->size() > 1 && !table_.multi_label)
      return InvalidArgument("the cell ", cell, " holds several labels; set `multi_label`");
    const auto is_flag = [](const std::string& item) {
      return ParseLabelNumber(item) == 0 || ParseLabelNumber(item) == 1;
    };
    if (items->size() > 2 && std::ranges::all_of(*items, is_flag))
      return InvalidArgument(
          "the cell ", cell,
          " has a 0 or 1 for each class; write the numbers of the classes that are present");
    std::ranges::for_each(*items, add);
  } else if (table_.multi_label) {
    // Names may contain spaces.
    const bool numbers = cell.find_first_not_of("0123456789.[] |;,") == std::string_view::npos;
    for (const std::string_view label :
         absl::StrSplit(cell, absl::ByAnyChar(numbers ? "[] |;," : "|;,")))
      add(label);
  } else {
    add(cell);
  }
  return absl::OkStatus();
}

// Takes 75.5, or 1:15.5 with minutes and hours. An empty cell keeps the default.
absl::Status TableBuilder::ReadSeconds(std::string cell, double& seconds) const {
  if (cell.empty()) return absl::OkStatus();
  // Spreadsheets that separate with semicolons write a decimal comma.
  if (options_.delimiter == ';') std::ranges::replace(cell, ',', '.');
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

}  // namespace framefeed::internal

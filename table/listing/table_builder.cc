#include "framefeed/table/listing/table_builder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/core/warnings.h"
#include "framefeed/io/location.h"
#include "framefeed/table/listing/label_cells.h"

namespace framefeed::internal {

namespace {

bool ReachesMeta(const Column& column) { return column.role == Role::kExtra || column.stands_in; }

bool IsTime(Role role) {
  return role == Role::kStart || role == Role::kEnd || role == Role::kDuration ||
         role == Role::kSpan;
}

// Adds the way out to an error that may only mean that the column's role was guessed wrongly.
absl::Status WithWayOut(const absl::Status& status, const Column& column) {
  if (status.ok() || !column.guessed) return status;
  return InvalidArgument(status.message(), "; if the column ", column.name,
                         " means something else, set `columns: {", column.name, ": meta}`");
}

absl::Status CleanPath(std::string& path) {
  if (path.empty()) return InvalidArgument("the path is missing");
  if (path.find('\0') != path.npos) return InvalidArgument("the path has a zero byte in it");
  if (path.find('\\') != path.npos) std::ranges::replace(path, '\\', '/');
  return absl::OkStatus();
}

}  // namespace

TableBuilder::TableBuilder(Options options, Part first)
    : options_(std::move(options)), part_(std::move(first)), numbering_(options_.list, part_.unit) {
  table_.multi_label = options_.multi_label;
}

void TableBuilder::Begin(Part part) {
  part_ = std::move(part);
  all_utf8_ = false;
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
  if (IsTime(column.role)) {
    const bool in_frames = column.unit == TimeUnit::kFrames;
    if ((has_start_ || has_end_) && in_frames != table_.times_are_frames)
      return InvalidArgument(
          "`columns` must give the start and the end both in frames, or neither");
    table_.times_are_frames = in_frames;
    has_start_ = has_start_ || column.role == Role::kStart || column.role == Role::kSpan;
    has_end_ = has_end_ || column.role != Role::kStart;
  }
  if (ReachesMeta(column)) table_.extras.push_back({column.name});
  columns_.push_back(std::move(column));
  return absl::OkStatus();
}

absl::Status TableBuilder::AddRow(Cells& cells, int64_t number, std::string_view key) {
  const absl::Status status = AddCells(cells, number);
  if (status.ok()) return status;
  const std::string place =
      key.empty() ? absl::StrCat(part_.unit, " ", number) : absl::StrCat("record '", key, "'");
  return Refuse(
      {Warning::Kind::kBadAnnotation, part_.name, absl::StrCat(place, ": ", status.message())});
}

absl::Status TableBuilder::AddCells(Cells& cells, int64_t number) {
  if (cells.size() > columns_.size()) FF_RETURN_IF_ERROR(JoinSurplus(cells));
  cells.resize(columns_.size());
  std::string made_path;
  if (options_.path_template) {
    FF_ASSIGN_OR_RETURN(made_path, options_.path_template->Fill(cells));
  }
  std::string* path = &made_path;
  std::optional<size_t> label;
  for (size_t i = 0; i < cells.size(); ++i) {
    const Role role = columns_[i].role;
    if (role == Role::kPath) path = &cells[i];
    if (role == Role::kLabel) label = i;
    if (role != Role::kPath && !all_utf8_ && !IsUtf8(cells[i])) return NotUtf8();
  }
  FF_RETURN_IF_ERROR(CleanPath(*path));
  if (!part_.folder.empty()) *path = JoinPath(part_.folder, *path);
  RowStretch stretch;
  if (has_start_ || has_end_) {
    FF_ASSIGN_OR_RETURN(stretch, StretchOf(cells));
  }
  if (label) FF_RETURN_IF_ERROR(WithWayOut(AddLabels(cells[*label], number), columns_[*label]));

  table_.label_ends.push_back(table_.labels.size());
  if (!all_utf8_ && !table_.first_odd_path && !IsUtf8(*path))
    table_.first_odd_path = table_.paths.size();
  table_.paths.Add(*path);
  if (has_start_) table_.starts.push_back(stretch.start);
  if (has_end_) table_.ends.push_back(stretch.end);
  auto extra = table_.extras.begin();
  for (size_t i = 0; i < cells.size(); ++i) {
    if (ReachesMeta(columns_[i])) extra++->values.Add(cells[i]);
  }
  return absl::OkStatus();
}

absl::StatusOr<FileTable> TableBuilder::Finish(const Cells& classes, ClassOrder order,
                                               std::span<const CellKind> kinds) && {
  if (table_.label_ends.empty()) return InvalidArgument("it lists no ", options_.media.noun);
  const auto label = std::ranges::find(columns_, Role::kLabel, &Column::role);
  FF_RETURN_IF_ERROR(WithWayOut(numbering_.Finish(classes, order, /*numbers_allowed=*/true, table_),
                                label == columns_.end() ? Column() : *label));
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
      part_.delimiter == ' ' && (columns_.back().role == Role::kExtra ||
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
    if (const auto id = numbering_.Intern(label, line)) table_.labels.push_back(*id);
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

absl::StatusOr<RowStretch> TableBuilder::StretchOf(const Cells& cells) const {
  RowStretch stretch;
  double duration = stretch.end;
  for (size_t i = 0; i < cells.size(); ++i) {
    const Column& column = columns_[i];
    if (column.role == Role::kStart) FF_RETURN_IF_ERROR(ReadTime(cells[i], column, stretch.start));
    if (column.role == Role::kEnd) FF_RETURN_IF_ERROR(ReadTime(cells[i], column, stretch.end));
    if (column.role == Role::kDuration) FF_RETURN_IF_ERROR(ReadTime(cells[i], column, duration));
    if (column.role != Role::kSpan || cells[i].empty()) continue;
    const auto span = SplitSpan(cells[i]);
    if (!span) return WithWayOut(InvalidArgument(cells[i], " is not a start and an end"), column);
    FF_RETURN_IF_ERROR(ReadTime((*span)[0], column, stretch.start));
    FF_RETURN_IF_ERROR(ReadTime((*span)[1], column, stretch.end));
  }
  // A stretch that ends on its first frame can only mean that frame.
  if (table_.times_are_frames && stretch.start == stretch.end) ++stretch.end;
  stretch.end = std::min(stretch.end, stretch.start + duration);
  if (stretch.start < stretch.end) return stretch;
  return InvalidArgument("the start, ", stretch.start, table_.times_are_frames ? "" : " s",
                         ", is not before the end");
}

// An empty cell keeps the default, and so does -1 for a last frame.
absl::Status TableBuilder::ReadTime(std::string_view cell, const Column& column,
                                    double& time) const {
  if (cell.empty()) return absl::OkStatus();
  // Spreadsheets that separate with semicolons write a decimal comma, and part thousands with a
  // point. Counts of frames or milliseconds seldom have a fraction, so 1.500 can mean either.
  const bool is_continental = part_.delimiter == ';';
  const bool has_minutes = cell.find(':') != cell.npos;
  if (is_continental && column.unit != TimeUnit::kSeconds && !has_minutes && cell.size() > 4 &&
      cell.find_last_of(".,") == cell.size() - 4)
    return InvalidArgument("'", cell, "' may have a fraction or thousands; write a whole number");
  if (column.unit == TimeUnit::kFrames) {
    if (column.role == Role::kEnd && ParseLabelNumber(cell) == -1) return absl::OkStatus();
    if (!absl::SimpleAtod(cell, &time) || time < 0 || time > INT32_MAX || time != std::floor(time))
      return WithWayOut(InvalidArgument("'", cell, "' is not the number of a frame"), column);
    return absl::OkStatus();
  }
  std::string text(cell);
  if (is_continental) std::ranges::replace(text, ',', '.');
  const std::optional<double> number = ParseTime(text);
  if (!number)
    return WithWayOut(InvalidArgument("'", cell, "' is not a time such as 75.5 or 1:15.5"), column);
  time = column.unit == TimeUnit::kMilliseconds && !has_minutes ? *number / 1000 : *number;
  return absl::OkStatus();
}

}  // namespace framefeed::internal

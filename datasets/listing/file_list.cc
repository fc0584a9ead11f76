#include "framefeed/datasets/listing/file_list.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/listing/label_cells.h"
#include "framefeed/datasets/listing/label_numbering.h"
#include "framefeed/datasets/listing/list_columns.h"
#include "framefeed/datasets/listing/list_dialect.h"
#include "framefeed/datasets/listing/row_reader.h"

namespace framefeed::internal {
namespace {

using Cells = std::vector<std::string>;

class TableBuilder {
 public:
  TableBuilder(char delimiter, bool named, const ListOptions& options)
      : delimiter_(delimiter), named_(named), media_(options.media) {
    table_.multi_label = options.multi_label;
  }

  void Expect(std::string_view text) {
    all_utf8_ = IsUtf8(text);
    // Blank lines must not make it larger than the text could fill.
    const size_t rows = std::min<size_t>(std::ranges::count(text, '\n'), text.size() / 16) + 1;
    table_.paths.Reserve(rows, text.size());
    table_.labels.reserve(rows);
    table_.label_ends.reserve(rows);
  }

  absl::Status AddColumn(Column column) {
    if (!IsUtf8(column.name)) return NotUtf8();
    if (column.role == Role::kLabels) {
      column.role = Role::kLabel;
      table_.multi_label = true;
    }
    if (column.role != Role::kExtra &&
        std::ranges::count(columns_, column.role, &Column::role) > 0) {
      return InvalidArgument("the column '", column.name,
                             "' means the same as an earlier one; name them with `columns`");
    }
    if (ReachesMeta(column)) table_.extras.push_back({column.name});
    columns_.push_back(std::move(column));
    return absl::OkStatus();
  }

  absl::Status AddRow(Cells& cells, int64_t line) {
    if (cells.size() > columns_.size()) FF_RETURN_IF_ERROR(JoinSurplus(cells));
    cells.resize(columns_.size());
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
        if (cell.empty()) return InvalidArgument("the path is missing");
        if (cell.find('\\') != cell.npos) std::ranges::replace(cell, '\\', '/');
        table_.paths.Add(cell);
      } else if (role == Role::kStart) {
        FF_RETURN_IF_ERROR(ReadSeconds(cell, start));
        table_.starts.push_back(start);
      } else if (role == Role::kEnd) {
        FF_RETURN_IF_ERROR(ReadSeconds(cell, end));
        table_.ends.push_back(end);
      } else if (role == Role::kLabel) {
        FF_RETURN_IF_ERROR(AddLabels(cell, line));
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
  static bool ReachesMeta(const Column& column) {
    return column.role == Role::kExtra || column.stands_in;
  }

  // The last column takes the rest of a row if that can only be more labels or more words.
  absl::Status JoinSurplus(Cells& cells) const {
    const std::span rest = std::span(cells).subspan(columns_.size() - 1);
    const bool labels = table_.multi_label && columns_.back().role == Role::kLabel;
    const bool words =
        delimiter_ == ' ' && (columns_.back().role == Role::kExtra ||
                              (columns_.back().role == Role::kLabel && !ParseLabelNumber(rest[0]) &&
                               !ParseLabelNumber(rest.back())));
    if (!labels && !words) {
      return InvalidArgument(
          "the row has ", cells.size(), " cells where ", columns_.size(), " are expected; ",
          named_ ? "put quotes around a cell that contains the delimiter"
                 : "add a header, name the columns with `columns`, or set `multi_label`");
    }
    rest[0] = absl::StrJoin(rest, labels ? "|" : " ");
    return absl::OkStatus();
  }

  absl::Status AddLabels(std::string_view cell, int64_t line) {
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
  bool all_utf8_ = true;
  std::vector<Column> columns_;
  LabelNumbering numbering_;
  FileTable table_;
};

absl::Status RefuseOtherFormats(std::string_view text, const Media& media) {
  const auto refuse = [&](std::string_view format, std::string_view reader) {
    return InvalidArgument("it is ", format, ", but a list is CSV; convert it, as with pandas.",
                           reader,
                           "(FILE).to_csv(LIST), and give it a column called path with each ",
                           media.noun, "'s file name");
  };
  if (text.starts_with("PAR1") && text.ends_with("PAR1")) return refuse("Parquet", "read_parquet");
  if (text.find('\0') != std::string_view::npos) {
    return InvalidArgument(
        "it is not UTF-8 text; if it is UTF-16 or a workbook, save it as CSV in UTF-8");
  }
  // A path may start with a bracket too, but no quote follows that.
  const size_t first_word = text.find_first_not_of("[{ \t\r\n");
  const bool bracketed = text.substr(0, first_word).find_first_of("[{") != text.npos;
  if (bracketed && first_word != text.npos && text[first_word] == '"')
    return refuse("JSON", "read_json");
  return absl::OkStatus();
}

absl::StatusOr<FileTable> ReadRows(std::string_view text, const ListDialect& dialect,
                                   const std::vector<Column>& columns, const ListOptions& options) {
  const bool named = !options.columns.empty() || !dialect.header.empty();
  TableBuilder builder(dialect.delimiter, named, options);
  builder.Expect(text);
  for (const Column& column : columns) FF_RETURN_IF_ERROR(builder.AddColumn(column));

  RowReader rows(text, dialect.delimiter, options.media);
  for (Cells cells;;) {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    FF_ASSIGN_OR_RETURN(const bool more, rows.Next(cells));
    if (!more) break;
    if (rows.line() <= dialect.header_line || cells == dialect.header) continue;
    if (dialect.first_file_line && std::ranges::none_of(cells, options.media.is_name)) {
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

// Lists of test sets often leave the labels to the folders. False unless each is among the classes.
bool LabelByFolders(FileTable& table) {
  LabelNumbering numbering;
  FileTable labelled = {.multi_label = table.multi_label};
  for (int64_t row = 0; row < table.paths.size(); ++row) {
    const std::string folder = std::filesystem::path(table.paths[row]).parent_path().filename();
    labelled.labels.push_back(numbering.Intern(folder, 0));
    labelled.label_ends.push_back(labelled.labels.size());
  }
  if (!numbering.Finish(table.classes, /*numbers_allowed=*/false, labelled).ok()) return false;
  table.labels = std::move(labelled.labels);
  table.label_ends = std::move(labelled.label_ends);
  return true;
}

}  // namespace

absl::StatusOr<FileTable> ParseFileList(std::string_view text, const ListOptions& options,
                                        const std::string& name) {
  absl::ConsumePrefix(&text, "\xEF\xBB\xBF");
  FF_RETURN_IF_ERROR(RefuseOtherFormats(text, options.media));
  const ListDialect dialect = ListDialect::Of(text, options.media, !options.columns.empty());
  Cells names = options.columns.empty() ? dialect.header : options.columns;
  if (names.empty()) names = {"path", "label"};
  std::vector<Column> columns = ColumnsOf(names, options.media, StandIns());
  if (options.columns.empty() && std::ranges::count(columns, Role::kPath, &Column::role) == 0) {
    return InvalidArgument("line ", dialect.header_line,
                           ": the header has no column called path, only ",
                           absl::StrJoin(names, ", "), "; add one with each ", options.media.noun,
                           "'s file name or, if a column holds those, name all with `columns`");
  }

  absl::StatusOr<FileTable> table = ReadRows(text, dialect, columns, options);
  // A column whose name only suggests a role may hold something else.
  const bool has_stand_ins = std::ranges::any_of(columns, &Column::stands_in);
  for (const StandIns fewer : {StandIns{true, false}, {false, true}, {false, false}}) {
    if (!has_stand_ins || !absl::IsInvalidArgument(table.status())) break;
    columns = ColumnsOf(names, options.media, fewer);
    table = ReadRows(text, dialect, columns, options);
  }
  FF_RETURN_IF_ERROR(table.status());
  WarnOfUnusedColumns(columns, options.media, name);
  if (table->labels.empty() && !options.classes.empty() && !LabelByFolders(*table)) {
    Warn({Warning::Kind::kUnused, name,
          "it gives no labels although `classes` is set, so each label is -1",
          "add a column called label"});
  }
  return table;
}

}  // namespace framefeed::internal

#include "framefeed/datasets/listing/file_list.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/listing/json_rows.h"
#include "framefeed/datasets/listing/label_numbering.h"
#include "framefeed/datasets/listing/list_columns.h"
#include "framefeed/datasets/listing/list_dialect.h"
#include "framefeed/datasets/listing/row_reader.h"
#include "framefeed/datasets/listing/table_builder.h"

namespace framefeed::internal {
namespace {

using Cells = std::vector<std::string>;

struct Header {
  Cells names;
  int64_t line = 0;  // 0 unless the list is delimited text.
};

// Adds all the rows of a list.
using AddRows = std::function<absl::Status(TableBuilder&)>;

absl::Status AddDelimitedRows(std::string_view text, const ListDialect& dialect,
                              const ListOptions& options, TableBuilder& builder) {
  builder.Expect(text);
  RowReader rows(text, dialect.delimiter, options.media);
  for (Cells cells;;) {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    FF_ASSIGN_OR_RETURN(const bool more, rows.Next(cells));
    if (!more) break;
    if (rows.line() <= dialect.header_line || cells == dialect.header) continue;
    if (options.path_template.empty() && dialect.first_file_line &&
        std::ranges::none_of(cells, options.media.is_name)) {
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
    FF_RETURN_IF_ERROR(builder.AddRow(cells, rows.line()));
  }
  return absl::OkStatus();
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

absl::StatusOr<std::vector<Column>> MeaningsOf(const Header& header, const ListOptions& options,
                                               const std::optional<PathTemplate>& path_template,
                                               StandIns stand_ins) {
  const Cells& names = header.names;
  std::vector<Column> columns = ColumnsOf(names, options.media, stand_ins);
  for (size_t i = 0; path_template && i < columns.size(); ++i) {
    // Times in a file's name say where it was cut from.
    const bool is_time = columns[i].role == Role::kStart || columns[i].role == Role::kEnd;
    if (columns[i].role == Role::kPath || (is_time && path_template->Uses(i)))
      columns[i] = {names[i]};
  }
  FF_RETURN_IF_ERROR(Rename(options.column_names, options.media, columns));
  const bool has_path = std::ranges::count(columns, Role::kPath, &Column::role) > 0;
  if (has_path && path_template)
    return InvalidArgument("path_template makes the paths, so `columns` must not name one");
  if (has_path || path_template || !options.columns.empty()) return columns;
  return InvalidArgument(
      header.line > 0 ? absl::StrCat("line ", header.line, ": the header") : "it",
      " has no column called path, only ", absl::StrJoin(names, ", "), "; name the one with each ",
      options.media.noun,
      "'s file in `columns`, as {path: NAME}, or make the paths with path_template");
}

// `kinds` is read after `add_rows` has run.
absl::StatusOr<FileTable> BuildTable(Header header, const std::vector<CellKind>& kinds,
                                     TableBuilder::Options building, const AddRows& add_rows,
                                     const ListOptions& options, const std::string& name) {
  Cells& names = header.names;
  if (!options.columns.empty()) names = options.columns;
  building.media = options.media;
  building.multi_label = options.multi_label;
  building.named = !names.empty();
  if (names.empty()) names = {"path", "label"};
  if (!options.path_template.empty()) {
    FF_ASSIGN_OR_RETURN(building.path_template, PathTemplate::Parse(options.path_template, names));
  }
  std::vector<Column> columns;
  const auto build = [&](StandIns stand_ins) -> absl::StatusOr<FileTable> {
    FF_ASSIGN_OR_RETURN(columns, MeaningsOf(header, options, building.path_template, stand_ins));
    TableBuilder builder(building);
    for (const Column& column : columns) FF_RETURN_IF_ERROR(builder.AddColumn(column));
    FF_RETURN_IF_ERROR(add_rows(builder));
    return std::move(builder).Finish(options.classes, kinds);
  };
  absl::StatusOr<FileTable> table = build(StandIns());
  // A column whose name only suggests a role may hold something else.
  const bool has_guesses = std::ranges::any_of(columns, &Column::guessed);
  for (const StandIns fewer : {StandIns{true, false}, {false, true}, {false, false}}) {
    if (has_guesses && absl::IsInvalidArgument(table.status())) table = build(fewer);
  }
  FF_RETURN_IF_ERROR(table.status());
  for (size_t i = 0; building.path_template && i < columns.size(); ++i) {
    if (columns[i].role == Role::kExtra && building.path_template->Uses(i)) columns[i].name.clear();
  }
  WarnOfUnusedColumns(columns, options.media, name);
  if (table->labels.empty() && !options.classes.empty() && !LabelByFolders(*table)) {
    Warn({Warning::Kind::kUnused, name,
          "it gives no labels although `classes` is set, so each label is -1",
          "add a column called label"});
  }
  return table;
}

absl::StatusOr<FileTable> ParseDelimited(std::string_view text, const ListOptions& options,
                                         const std::string& name) {
  absl::ConsumePrefix(&text, "\xEF\xBB\xBF");
  if (text.find('\0') != text.npos)
    return InvalidArgument(
        "it is not UTF-8 text; if it is UTF-16 or a workbook, save it as CSV in UTF-8");
  ListDialect dialect = ListDialect::Of(text, options.media, !options.columns.empty());
  const bool needs_header =
      options.columns.empty() && !(options.column_names.empty() && options.path_template.empty());
  if (needs_header && dialect.header.empty())
    dialect = ListDialect::WithHeader(text, options.media);
  const auto add_rows = [&](TableBuilder& builder) {
    return AddDelimitedRows(text, dialect, options, builder);
  };
  return BuildTable({dialect.header, dialect.header_line}, {}, {.delimiter = dialect.delimiter},
                    add_rows, options, name);
}

}  // namespace

absl::StatusOr<FileTable> TableOfRows(TypedRows& rows, const ListOptions& options,
                                      const std::string& name) {
  const auto add_rows = [&](TableBuilder& builder) {
    return rows.ForEach(
        [&](Cells& cells, int64_t number) { return builder.AddRow(cells, number); });
  };
  return BuildTable({rows.names}, rows.kinds, {.unit = rows.unit}, add_rows, options, name);
}

absl::StatusOr<FileTable> ReadFileList(const ByteSource& file, const ListOptions& options) {
  std::array<char, 4096> buffer = {};
  FF_ASSIGN_OR_RETURN(const int64_t count,
                      file.ReadAt(0, std::as_writable_bytes(std::span(buffer))));
  const std::string_view start(buffer.data(), count);
  const bool is_text = start.find('\0') == start.npos;
  if (is_text && LooksLikeJson(start)) {
    FF_ASSIGN_OR_RETURN(const std::unique_ptr<TypedRows> rows, OpenJsonRows(file));
    return TableOfRows(*rows, options, file.name());
  }
  const bool is_parquet = !is_text && start.starts_with("PAR1");
  if (is_parquet && host_rows == nullptr)
    return InvalidArgument(
        "it is Parquet, which only framefeed's Python package reads; use that, or convert it to "
        "CSV or JSON Lines");
  FF_ASSIGN_OR_RETURN(const std::string content, ReadWhole(file, limits::kListBytes));
  if (!is_parquet) return ParseDelimited(content, options, file.name());
  FF_ASSIGN_OR_RETURN(const std::unique_ptr<TypedRows> rows, host_rows(file.name(), content));
  return TableOfRows(*rows, options, file.name());
}

}  // namespace framefeed::internal

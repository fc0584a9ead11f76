#include "framefeed/table/listing/file_list.h"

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
#include "framefeed/table/listing/json_rows.h"
#include "framefeed/table/listing/label_numbering.h"
#include "framefeed/table/listing/list_columns.h"
#include "framefeed/table/listing/list_dialect.h"
#include "framefeed/table/listing/row_reader.h"
#include "framefeed/table/listing/stand_in_columns.h"
#include "framefeed/table/listing/table_builder.h"

namespace framefeed::internal {
namespace {

using Cells = std::vector<std::string>;

struct Header {
  Cells names;
  int64_t line = 0;  // 0 unless the list is delimited text.
};

// Shows the rows of a list to `visit`, until that fails.
using ForEachRow = std::function<absl::Status(const TypedRows::Visit& visit)>;

// What the builder needs of a list, whatever its form.
struct Rows {
  Header header;
  ForEachRow for_each;
  const TypedRows* typed = nullptr;  // Null for delimited text.
  std::string_view text = "";        // Only of delimited text.
};

absl::Status ForEachDelimitedRow(std::string_view text, const ListDialect& dialect,
                                 const ListOptions& options, const std::string& list,
                                 const TypedRows::Visit& visit) {
  RowReader rows(text, dialect.delimiter, options.media);
  for (Cells cells;;) {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    FF_ASSIGN_OR_RETURN(const bool more, rows.Next(cells));
    if (!more) break;
    if (rows.line() <= dialect.header_line || cells == dialect.header) continue;
    if (options.path_template.empty() && dialect.first_file_line && !cells[0].empty() &&
        std::ranges::none_of(cells, options.media.is_name)) {
      if (cells[0].starts_with('#') ||
          (rows.line() < dialect.first_file_line && !options.columns.empty()))
        continue;
      // Other extensions are fine, but a title, a total or a header of unknown names has none.
      if (std::ranges::none_of(cells, [](const std::string& cell) {
            return std::ranges::any_of(std::filesystem::path(cell).extension().string(),
                                       absl::ascii_isalpha);
          })) {
        FF_RETURN_IF_ERROR(
            Refuse({Warning::Kind::kBadAnnotation, list,
                    absl::StrCat("line ", rows.line(), ": '", cells[0], "' is not ",
                                 options.media.timed ? "a " : "an ", options.media.noun, "'s path"),
                    "a header needs a column called path, and a note must start with #"}));
        continue;
      }
    }
    FF_RETURN_IF_ERROR(visit(cells, rows.line()));
  }
  return absl::OkStatus();
}

// Lists of test sets often leave the labels to the folders. False unless each is among the classes.
bool LabelByFolders(FileTable& table) {
  const WarningCollector trial;
  LabelNumbering numbering("");
  FileTable labelled = {.multi_label = table.multi_label};
  for (int64_t row = 0; row < table.paths.size(); ++row) {
    const std::string folder = std::filesystem::path(table.paths[row]).parent_path().filename();
    const std::optional<int32_t> id = numbering.Intern(folder, 0);
    if (!id) return false;
    labelled.labels.push_back(*id);
    labelled.label_ends.push_back(labelled.labels.size());
  }
  if (!numbering.Finish(table.classes, ClassOrder::kByName, /*numbers_allowed=*/false, labelled)
           .ok())
    return false;
  table.labels = std::move(labelled.labels);
  table.label_ends = std::move(labelled.label_ends);
  return true;
}

FirstCells FirstCellsOf(const Rows& rows, size_t columns) {
  constexpr int kRows = 100;
  FirstCells first(columns);
  int seen = 0;
  // A fault of the list comes again when its table is built.
  const WarningCollector unreported(WarningCollector::Takes::kWarningsAndErrors);
  rows.for_each([&](Cells& cells, int64_t) {
        for (size_t i = 0; i < std::min(columns, cells.size()); ++i) {
          if (!cells[i].empty()) first[i].push_back(cells[i]);
        }
        return ++seen < kRows ? absl::OkStatus() : absl::OutOfRangeError("these are enough");
      })
      .IgnoreError();
  return first;
}

// Takes from the columns the roles that a path_template leaves no room for.
void ApplyTemplate(const PathTemplate& path_template, std::vector<Column>& columns) {
  // A start or an end in a file's name says where it was cut from, so it is not cut again.
  bool files_are_cut = false;
  for (size_t i = 0; i < columns.size(); ++i) {
    const std::optional<TimeName> time = ParseTimeName(columns[i].name);
    const bool is_edge =
        time ? time->part == TimeName::Part::kStart || time->part == TimeName::Part::kEnd
             : SuggestsStartOrEnd(columns[i].name);
    files_are_cut = files_are_cut || (is_edge && path_template.Uses(i));
  }
  for (size_t i = 0; i < columns.size(); ++i) {
    Column& column = columns[i];
    const bool is_time = ParseTimeName(column.name) || SuggestsStartOrEnd(column.name);
    if (column.role == Role::kPath || (files_are_cut && is_time))
      column = {.name = column.name, .settled = true, .only_meta = true};
  }
}

absl::StatusOr<std::vector<Column>> MeaningsOf(const Header& header, const ListOptions& options,
                                               const std::optional<PathTemplate>& path_template) {
  std::vector<Column> columns;
  for (const std::string& name : header.names)
    columns.push_back({name, RoleOf(name, options.media)});
  if (path_template) ApplyTemplate(*path_template, columns);
  FF_RETURN_IF_ERROR(Rename(options.column_names, options.media, columns));
  const bool has_path = std::ranges::count(columns, Role::kPath, &Column::role) > 0;
  if (has_path && path_template)
    return InvalidArgument("path_template makes the paths, so `columns` must not name one");
  if (has_path || path_template) return columns;
  if (!options.columns.empty()) return InvalidArgument("`columns` must include path");
  return InvalidArgument(
      header.line > 0 ? absl::StrCat("line ", header.line, ": the header") : "it",
      " has no column called path, only ", absl::StrJoin(header.names, ", "),
      "; name the one with each ", options.media.noun,
      "'s file in `columns`, as {path: NAME}, or make the paths with path_template");
}

absl::StatusOr<FileTable> BuildTable(Rows rows, TableBuilder::Options building,
                                     const ListOptions& options) {
  Cells& names = rows.header.names;
  if (!options.columns.empty()) names = options.columns;
  building.media = options.media;
  building.multi_label = options.multi_label;
  building.named = !names.empty();
  if (names.empty()) names = {"path", "label"};
  if (!options.path_template.empty()) {
    FF_ASSIGN_OR_RETURN(building.path_template, PathTemplate::Parse(options.path_template, names));
  }
  FF_ASSIGN_OR_RETURN(std::vector<Column> columns,
                      MeaningsOf(rows.header, options, building.path_template));
  const FirstCells first = FirstCellsOf(rows, columns.size());
  AssignStandIns(first, options.media, columns);
  FF_RETURN_IF_ERROR(CheckUnusedColumns(columns, first, options.media, building.list));

  TableBuilder builder(building);
  if (!rows.typed) builder.Expect(rows.text);
  for (const Column& column : columns) FF_RETURN_IF_ERROR(builder.AddColumn(column));
  FF_RETURN_IF_ERROR(rows.for_each([&](Cells& cells, int64_t number) {
    return builder.AddRow(cells, number, rows.typed ? rows.typed->key : std::string_view());
  }));
  FF_ASSIGN_OR_RETURN(
      FileTable table,
      std::move(builder).Finish(options.classes, options.class_order,
                                rows.typed ? rows.typed->kinds : std::vector<CellKind>()));
  FF_RETURN_IF_ERROR(CheckRivalLabels(columns, table, building.list));
  // A column of labels that is wholly blank says plainly that there are none.
  const bool names_labels = building.named && std::ranges::any_of(columns, &Column::is_label);
  if (table.labels.empty() && !options.classes.empty() && !LabelByFolders(table) && !names_labels) {
    FF_RETURN_IF_ERROR(
        RefuseToGuess(building.list,
                      "`classes` is given, but neither a column nor the files' folders give labels",
                      "name their column in `columns`, as {label: NAME}, or leave `classes` out"));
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
  const auto for_each = [&](const TypedRows::Visit& visit) {
    return ForEachDelimitedRow(text, dialect, options, name, visit);
  };
  return BuildTable({{dialect.header, dialect.header_line}, for_each, /*typed=*/nullptr, text},
                    {.delimiter = dialect.delimiter, .list = name}, options);
}

}  // namespace

absl::StatusOr<FileTable> TableOfRows(TypedRows& rows, const ListOptions& options,
                                      const std::string& name) {
  const auto for_each = [&](const TypedRows::Visit& visit) { return rows.ForEach(visit); };
  return BuildTable({{rows.names}, for_each, &rows}, {.unit = rows.unit, .list = name}, options);
}

absl::StatusOr<FileTable> ReadFileList(const ByteSource& file, const ListOptions& options) {
  std::array<char, 4096> buffer = {};
  FF_ASSIGN_OR_RETURN(const int64_t count,
                      file.ReadAt(0, std::as_writable_bytes(std::span(buffer))));
  const std::string_view start(buffer.data(), count);
  const bool is_text = start.find('\0') == start.npos;
  if (is_text && LooksLikeJson(start)) {
    FF_ASSIGN_OR_RETURN(const std::unique_ptr<TypedRows> rows, OpenJsonRows(file, options.media));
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

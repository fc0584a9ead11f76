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
#include "framefeed/core/threads/ordered_workers.h"
#include "framefeed/core/warnings.h"
#include "framefeed/io/cell_path.h"
#include "framefeed/io/location.h"
#include "framefeed/table/arrow/parquet_rows.h"
#include "framefeed/table/listing/declared_columns.h"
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
  TableBuilder::Part part;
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
    if (column.role == Role::kPath || (files_are_cut && is_time)) column = OnlyMeta(column);
  }
}

absl::StatusOr<std::vector<Column>> MeaningsOf(const Rows& rows, const ListOptions& options,
                                               const std::optional<PathTemplate>& path_template) {
  const Header& header = rows.header;
  std::vector<Column> columns;
  for (const std::string& name : header.names)
    columns.push_back({name, RoleOf(name, options.media)});
  if (path_template) ApplyTemplate(*path_template, columns);
  FF_RETURN_IF_ERROR(Rename(options.column_names, options.media, columns));
  if (rows.typed != nullptr) {
    const std::span all(rows.typed->declared);
    const std::span declared = all.first(std::min(all.size(), columns.size()));
    FF_RETURN_IF_ERROR(AssignDeclaredFiles(declared, options.media,
                                           path_template || !options.columns.empty(),
                                           rows.part.name, columns));
    FF_RETURN_IF_ERROR(AssignDeclaredLabels(declared, rows.part.name, columns));
  }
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

// Makes one table of one or more lists. The first decides what the columns mean.
class ListReader {
 public:
  // `options` must outlive it.
  ListReader(const ListOptions& options, std::string name)
      : options_(options), name_(std::move(name)) {}

  absl::Status AddTyped(TypedRows& rows, TableBuilder::Part part) {
    const auto for_each = [&](const TypedRows::Visit& visit) { return rows.ForEach(visit); };
    part.unit = rows.unit;
    return Add({{rows.names}, for_each, std::move(part), &rows});
  }

  absl::Status AddFile(std::shared_ptr<const ByteSource> file, const ListFile& list) {
    std::array<char, 4096> buffer = {};
    FF_ASSIGN_OR_RETURN(const int64_t count,
                        file->ReadAt(0, std::as_writable_bytes(std::span(buffer))));
    const std::string_view start(buffer.data(), count);
    const bool is_text = start.find('\0') == start.npos;
    const TableBuilder::Part part = {file->name(), list.folder};
    if (is_text ? LooksLikeJson(start) : start.starts_with("PAR1")) {
      FF_ASSIGN_OR_RETURN(const std::unique_ptr<TypedRows> rows,
                          is_text ? OpenJsonRows(*file, options_.media)
                                  : OpenParquetRows(list.path, file, options_.resources));
      return AddTyped(*rows, part);
    }
    FF_ASSIGN_OR_RETURN(const std::string content, ReadWhole(*file, limits::kListBytes));
    return AddDelimited(content, part);
  }

  // Requires that a list has been added.
  absl::StatusOr<FileTable> Finish() {
    // A column that has come to hold names is no longer as its description says.
    const bool has_classes = !classes_.empty() && (columns_[label_].role == Role::kLabels ||
                                                   kinds_[label_] != CellKind::kText);
    FF_ASSIGN_OR_RETURN(FileTable table,
                        std::move(*builder_).Finish(has_classes ? Cells() : options_.classes,
                                                    options_.class_order, kinds_));
    if (has_classes) FF_RETURN_IF_ERROR(NameDeclaredLabels(classes_, options_.classes, table));
    FF_RETURN_IF_ERROR(CheckRivalLabels(columns_, table, name_));
    // A column of labels that is wholly blank says plainly that there are none.
    const bool names_labels = !names_.empty() && label_ < columns_.size();
    if (table.labels.empty() && !options_.classes.empty() && !options_.may_lack_labels &&
        !LabelByFolders(table) && !names_labels) {
      FF_RETURN_IF_ERROR(RefuseToGuess(
          name_, "`classes` is given, but neither a column nor the files' folders give labels",
          "name their column in `columns`, as {label: NAME}, or leave `classes` out"));
    }
    return table;
  }

 private:
  absl::Status AddDelimited(std::string_view text, TableBuilder::Part part) {
    absl::ConsumePrefix(&text, "\xEF\xBB\xBF");
    if (text.find('\0') != text.npos)
      return InvalidArgument(
          "it is not UTF-8 text; if it is UTF-16 or a workbook, save it as CSV in UTF-8");
    ListDialect dialect = ListDialect::Of(text, options_.media, !options_.columns.empty());
    const bool needs_header = options_.columns.empty() &&
                              !(options_.column_names.empty() && options_.path_template.empty());
    if (needs_header && dialect.header.empty())
      dialect = ListDialect::WithHeader(text, options_.media);
    const auto for_each = [&](const TypedRows::Visit& visit) {
      return ForEachDelimitedRow(text, dialect, options_, part.name, visit);
    };
    part.delimiter = dialect.delimiter;
    return Add({{dialect.header, dialect.header_line}, for_each, part, /*typed=*/nullptr, text});
  }

  absl::Status Add(Rows rows) {
    if (!options_.columns.empty()) rows.header.names = options_.columns;
    const bool is_first = !builder_;
    if (is_first) {
      FF_RETURN_IF_ERROR(Start(rows));
    } else {
      builder_->Begin(rows.part);
    }
    FF_ASSIGN_OR_RETURN(const std::vector<size_t> places, PlacesOf(rows.header.names));
    const auto place_of = [&](size_t i) { return i < places.size() ? places[i] : i; };
    const Cells classes = DeclaredClassesOf(rows, places);
    if (is_first) classes_ = classes;
    if (classes != classes_)
      return InvalidArgument("its classes differ from those of ", first_,
                             "; make a dataset of each, and join them with Mix");
    Cells placed;
    FF_RETURN_IF_ERROR(rows.for_each([&](Cells& cells, int64_t number) {
      const std::string_view key = rows.typed ? rows.typed->key : std::string_view();
      if (places.empty()) return builder_->AddRow(cells, number, key);
      // Surplus cells stay at the end.
      placed.assign(names_.size() + cells.size() - std::min(cells.size(), places.size()), "");
      for (size_t i = 0; i < cells.size(); ++i)
        placed[i < places.size() ? places[i] : names_.size() + i - places.size()].swap(cells[i]);
      return builder_->AddRow(placed, number, key);
    }));
    if (!rows.typed) std::ranges::fill(kinds_, CellKind::kText);
    for (size_t i = 0; rows.typed && i < std::min(rows.typed->kinds.size(), kinds_.size()); ++i)
      kinds_[place_of(i)] = std::max(kinds_[place_of(i)], rows.typed->kinds[i]);
    return absl::OkStatus();
  }

  absl::Status Start(Rows rows) {
    first_ = rows.part.name;
    names_ = rows.header.names;
    TableBuilder::Options building = {.media = options_.media,
                                      .multi_label = options_.multi_label,
                                      .named = !names_.empty(),
                                      .list = name_};
    if (names_.empty()) rows.header.names = {"path", "label"};
    if (!options_.path_template.empty()) {
      FF_ASSIGN_OR_RETURN(building.path_template,
                          PathTemplate::Parse(options_.path_template, rows.header.names));
    }
    FF_ASSIGN_OR_RETURN(columns_, MeaningsOf(rows, options_, building.path_template));
    const FirstCells first = FirstCellsOf(rows, columns_.size());
    AssignStandIns(first, options_.media, columns_);
    FF_RETURN_IF_ERROR(CheckUnusedColumns(columns_, first, options_.media, first_));
    label_ = std::ranges::find_if(columns_, &Column::is_label) - columns_.begin();
    kinds_.resize(columns_.size());

    builder_.emplace(std::move(building), rows.part);
    if (!rows.typed) builder_->Expect(rows.text);
    for (const Column& column : columns_) FF_RETURN_IF_ERROR(builder_->AddColumn(column));
    return absl::OkStatus();
  }

  // Where each of a list's columns is in the first list. Empty if both have the same. A later list
  // may lack a column that only reaches meta.
  absl::StatusOr<std::vector<size_t>> PlacesOf(const Cells& names) const {
    std::vector<size_t> places;
    if (names == names_) return places;
    for (const std::string& name : names)
      places.push_back(std::ranges::find(names_, name) - names_.begin());
    bool fits = !names_.empty() && names.size() <= names_.size() &&
                std::ranges::count(places, names_.size()) == 0;
    for (size_t i = 0; i < names_.size(); ++i)
      fits = fits && (columns_[i].role == Role::kExtra || std::ranges::count(places, i) == 1);
    if (fits && !places.empty()) return places;
    return InvalidArgument("its columns (", absl::StrJoin(names, ", "), ") differ from those of ",
                           first_, " (", absl::StrJoin(names_, ", "), ")");
  }

  Cells DeclaredClassesOf(const Rows& rows, const std::vector<size_t>& places) const {
    const size_t own = places.empty() ? label_ : std::ranges::find(places, label_) - places.begin();
    if (label_ == columns_.size() || !rows.typed || own >= rows.typed->declared.size()) return {};
    return rows.typed->declared[own].classes;
  }

  const ListOptions& options_;
  std::string name_;
  std::string first_;  // The first list's name.
  Cells names_;        // Of its columns. Empty if they have none.
  std::vector<Column> columns_;
  std::vector<CellKind> kinds_;
  size_t label_ = 0;  // The place of the labels' column, or else the count of columns.
  Cells classes_;     // Those that this column declares.
  std::optional<TableBuilder> builder_;
};

}  // namespace

absl::StatusOr<FileTable> TableOfRows(TypedRows& rows, const ListOptions& options,
                                      const std::string& name) {
  ListReader reader(options, name);
  FF_RETURN_IF_ERROR(reader.AddTyped(rows, {name}));
  return reader.Finish();
}

absl::StatusOr<FileTable> ReadFileList(const ByteSource& file, const ListOptions& options) {
  ListReader reader(options, file.name());
  const std::shared_ptr<const ByteSource> borrowed(std::shared_ptr<void>(), &file);
  FF_RETURN_IF_ERROR(reader.AddFile(borrowed, {file.name()}));
  return reader.Finish();
}

absl::StatusOr<FileTable> ReadFileLists(std::span<const ListFile> lists, const ListOptions& options,
                                        const std::string& name) {
  // Remote Parquet takes a request for each row group, so the next files are fetched meanwhile.
  constexpr int64_t kFetchedAtOnce = 16;
  const int64_t count = std::ssize(lists);
  std::optional<OrderedWorkers> fetchers;
  if (count > 1 && IsUrl(lists[0].path) && CellPath::CanLeadInto(lists[0].path)) {
    fetchers.emplace(
        static_cast<int>(std::min(count, kFetchedAtOnce)),
        [own = std::vector(lists.begin(), lists.end()), resources = options.resources](int64_t i) {
          // Reading the list meets the same error, and reports it.
          PrefetchParquetRows(own[i].path, resources).IgnoreError();
        });
  }
  ListReader reader(options, name);
  for (int64_t i = 0; i < count; ++i) {
    if (fetchers) {
      fetchers->Allow(std::min(i + kFetchedAtOnce, count));
      FF_RETURN_IF_ERROR(fetchers->Await(i + 1));
    }
    FF_ASSIGN_OR_RETURN(auto file, OpenFile(lists[i].path, options.resources));
    FF_RETURN_IF_ERROR(WithContext(reader.AddFile(std::move(file), lists[i]), lists[i].path));
  }
  return WithContext(reader.Finish(), name);
}

}  // namespace framefeed::internal

#include "framefeed/table/listing/labelled_files.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/core/warnings.h"
#include "framefeed/io/byte_source.h"
#include "framefeed/io/cell_path.h"
#include "framefeed/io/path_pattern.h"
#include "framefeed/table/listing/class_folders.h"
#include "framefeed/table/listing/class_names.h"
#include "framefeed/table/listing/label_numbering.h"
#include "framefeed/table/listing/shards.h"
#include "framefeed/table/listing/splits.h"

namespace framefeed::internal {

namespace {

Value ValueOf(std::string_view cell, CellKind kind) {
  if (int64_t whole = 0; kind == CellKind::kWhole && absl::SimpleAtoi(cell, &whole)) return whole;
  if (double real = 0; kind == CellKind::kReal && absl::SimpleAtod(cell, &real)) return real;
  return std::string(cell);
}

absl::StatusOr<std::vector<ListFile>> ListsMatching(const std::string& pattern, bool has_root,
                                                    const Resources& resources) {
  FF_ASSIGN_OR_RETURN(const std::vector<std::string> paths, ExpandPattern(pattern, resources));
  WarnOfMixedSplits(pattern, paths);
  std::vector<ListFile> lists;
  for (const std::string& path : paths) lists.push_back({path, has_root ? "" : ParentPath(path)});
  return lists;
}

}  // namespace

absl::StatusOr<LabelledFiles> LabelledFiles::Load(const Origin& origin, ListOptions options) {
  const auto& [root, list, shards, classes_file, captions] = origin;
  if (classes_file) {
    if (!options.classes.empty()) return InvalidArgument("give either classes or classes_file");
    FF_ASSIGN_OR_RETURN(const std::string text, ReadFile(*classes_file, limits::kConfigBytes));
    FF_ASSIGN_OR_RETURN(options.classes, WithContext(ParseClassNames(text), *classes_file));
  }
  if (shards.empty() == (!root && !list))
    return InvalidArgument("give a root folder or a list file, or else shards");
  LabelledFiles files;
  files.resources_ = options.resources;
  files.captions_ = captions;
  files.names_columns_ = !list && !(options.columns.empty() && options.column_names.empty());
  const std::string split = list ? *list : root.value_or(".");
  if (!classes_file) FF_RETURN_IF_ERROR(ExpandClasses(split, options));
  if (!shards.empty()) {
    if (options.multi_label)
      return InvalidArgument("a sample of a shard has one label, so multi_label needs a list");
    FF_ASSIGN_OR_RETURN(const std::vector<std::string> found, FindShards(shards));
    if (shards.size() == 1) WarnOfMixedSplits(shards[0], found);
    FF_ASSIGN_OR_RETURN(files.table_, ListShards(found, options.media, options.resources));
    files.table_.classes = options.classes;
    for (int32_t label = 0; const std::string& name : options.classes)
      files.shard_labels_.emplace(ClassKey(name), label++);
    files.shard_media_ = options.media;
    return files;
  }
  files.folder_ = root.value_or("");
  if (list) {
    FF_RETURN_IF_ERROR(files.ReadList(*list, options));
  } else {
    FF_ASSIGN_OR_RETURN(files.table_, ListClassFolders(*root, options));
    files.is_listed_ = true;
  }
  if (options.classes.empty() && !split.starts_with(kHostTablePrefix))
    FF_RETURN_IF_ERROR(CheckAgainstTrainingSplit(split, files.table_.classes, options));
  files.WarnOfUnlabelled();
  return files;
}

absl::Status LabelledFiles::ReadList(const std::string& list, const ListOptions& options) {
  if (list.starts_with(kHostTablePrefix) && host_rows != nullptr) {
    FF_ASSIGN_OR_RETURN(const std::unique_ptr<TypedRows> rows,
                        WithContext(host_rows(list, resources_), "list"));
    FF_ASSIGN_OR_RETURN(table_, WithContext(TableOfRows(*rows, options, "list"), "list"));
    return absl::OkStatus();
  }
  std::vector<ListFile> lists = {{list}};
  if (IsPattern(list)) {
    FF_ASSIGN_OR_RETURN(lists, ListsMatching(list, /*has_root=*/!folder_.empty(), resources_));
  } else if (folder_.empty()) {
    folder_ = ParentPath(list);
  }
  FF_ASSIGN_OR_RETURN(table_, ReadFileLists(lists, options, list));
  // A path need not be UTF-8, as long as its file has that very name.
  if (table_.first_odd_path &&
      absl::IsNotFound(OpenFile(PathOf(*table_.first_odd_path), resources_).status()))
    return WithContext(NotUtf8(), list);
  return absl::OkStatus();
}

void LabelledFiles::WarnOfUnlabelled() const {
  const int64_t unlabelled = size() - std::ssize(table_.labels);
  if (table_.multi_label || table_.labels.empty() || unlabelled == 0) return;
  int64_t first = 0;
  while (!table_.LabelsOf(first).empty()) ++first;
  Warn({Warning::Kind::kGuessed, PathOf(first),
        absl::StrCat("it has no label, though other samples do; samples that get -1: ", unlabelled),
        "give their rows a label, or leave them out"});
}

absl::StatusOr<int32_t> LabelledFiles::LabelOfShardSample(const std::string& text) const {
  const std::vector<std::string>& classes = table_.classes;
  if (const auto named = shard_labels_.find(ClassKey(text)); named != shard_labels_.end())
    return named->second;
  const int64_t limit = classes.empty() ? limits::kClasses : std::ssize(classes);
  if (const auto number = ParseLabelNumber(text); number && *number >= -1 && *number < limit)
    return *number;
  return InvalidArgument("its .cls member holds '", text.substr(0, 80),
                         "', which is neither a number below ", limit, " nor among `classes`");
}

absl::Status LabelledFiles::Describe(int64_t row, Sample& sample) const {
  const std::span<const int32_t> labels = table_.LabelsOf(row);
  sample.fields["label"] = int64_t{labels.empty() ? -1 : labels[0]};
  if (table_.multi_label) {
    std::vector<float> present(table_.num_classes);
    for (const int32_t label : labels) present[label] = 1;
    sample.fields["labels"] = Tensor::Of(std::move(present), {table_.num_classes});
  }
  for (const FileTable::Extra& extra : table_.extras)
    sample.meta[extra.name] = ValueOf(extra.values[row], extra.kind);
  if (captions_) {
    FF_ASSIGN_OR_RETURN(sample.meta["caption"], ReadCaption(row));
  }
  if (!shard_media_) return absl::OkStatus();
  FF_ASSIGN_OR_RETURN(const auto texts,
                      ReadShardTexts(PathOf(row), *shard_media_, kTextExtensions, resources_));
  for (const auto& [extension, text] : texts) {
    if (extension == "cls") {
      FF_ASSIGN_OR_RETURN(const int64_t label, LabelOfShardSample(text));
      sample.fields["label"] = label;
    } else {
      sample.meta[extension] = text;
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> LabelledFiles::ReadCaption(int64_t row) const {
  const std::string media(absl::StripSuffix(PathOf(row), "/"));
  const std::string_view bare = WithoutQuery(media);
  const size_t dot = bare.rfind('.');
  const bool has_extension = dot != bare.npos && bare.find('/', dot) == bare.npos;
  const std::string path =
      absl::StrCat(has_extension ? bare.substr(0, dot) : bare, ".txt", media.substr(bare.size()));
  FF_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, limits::kShardTextBytes, resources_));
  if (!IsUtf8(text) || text.find('\0') != text.npos) return WithContext(NotUtf8(), path);
  return absl::StrReplaceAll(absl::StripAsciiWhitespace(absl::StripPrefix(text, "\xEF\xBB\xBF")),
                             {{"\r\n", "\n"}, {"\r", "\n"}});
}

absl::StatusOr<std::vector<int64_t>> LabelledFiles::Labels() const {
  std::vector<int64_t> labels(size(), -1);
  for (int64_t row = 0; row < size(); ++row) {
    if (!table_.LabelsOf(row).empty()) labels[row] = table_.LabelsOf(row)[0];
    if (!shard_media_) continue;
    FF_RETURN_IF_ERROR(CheckInterrupt());
    FF_ASSIGN_OR_RETURN(const auto texts,
                        WithContext(ReadShardTexts(PathOf(row), *shard_media_,
                                                   std::span(kTextExtensions).first(1), resources_),
                                    PathOf(row)));
    if (texts.empty()) continue;
    FF_ASSIGN_OR_RETURN(labels[row], WithContext(LabelOfShardSample(texts.at("cls")), PathOf(row)));
  }
  return labels;
}

const FileTable::Extra* LabelledFiles::ColumnCalled(std::string_view name) const {
  const auto found = std::ranges::find_if(table_.extras, [&](const FileTable::Extra& extra) {
    return absl::EqualsIgnoreCase(extra.name, name);
  });
  return found == table_.extras.end() ? nullptr : &*found;
}

absl::StatusOr<std::vector<double>> LabelledFiles::NumbersIn(const std::string& column) const {
  const FileTable::Extra* const extra = ColumnCalled(column);
  if (extra == nullptr) return InvalidArgument("the dataset has no column '", column, "'");
  std::vector<double> numbers(size());
  for (int64_t row = 0; row < size(); ++row) {
    if (!absl::SimpleAtod(extra->values[row], &numbers[row]))
      return InvalidArgument(PathOf(row), ": its ", column, " is '", extra->values[row],
                             "', which is not a number");
  }
  return numbers;
}

std::optional<double> LabelledFiles::StatedNumber(
    int64_t row, std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    const FileTable::Extra* const extra = ColumnCalled(name);
    if (double number = 0; extra && absl::SimpleAtod(extra->values[row], &number) &&
                           number > 1e-6 && number < INT32_MAX)
      return number;
  }
  return std::nullopt;
}

}  // namespace framefeed::internal

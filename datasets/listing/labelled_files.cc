#include "framefeed/datasets/listing/labelled_files.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/datasets/listing/label_numbering.h"
#include "framefeed/datasets/listing/shards.h"
#include "framefeed/datasets/listing/unicode.h"
#include "framefeed/io/byte_source.h"
#include "framefeed/io/list_files.h"

namespace framefeed::internal {

namespace {

// Each is labelled by its first sub-folder.
absl::StatusOr<FileTable> TableOf(const std::vector<std::string>& paths,
                                  const ListOptions& options) {
  if (paths.empty())
    return InvalidArgument("there is no ", options.media.noun, " in it or its sub-folders");
  FileTable table = {.multi_label = options.multi_label};
  LabelNumbering numbering;
  for (const std::string_view path : paths) {
    table.paths.Add(path);
    if (const size_t slash = path.find('/'); slash != std::string_view::npos) {
      table.labels.push_back(numbering.Intern(path.substr(0, slash), 0));
    }
    table.label_ends.push_back(table.labels.size());
  }
  FF_RETURN_IF_ERROR(numbering.Finish(options.classes, /*numbers_allowed=*/false, table));
  return table;
}

}  // namespace

absl::StatusOr<LabelledFiles> LabelledFiles::Load(const std::optional<std::string>& root,
                                                  const std::optional<std::string>& list,
                                                  const std::vector<std::string>& shards,
                                                  const ListOptions& options,
                                                  bool (*folders_of)(std::string_view)) {
  if (shards.empty() == (!root && !list))
    return InvalidArgument("give a root folder or a list file, or else shards");
  LabelledFiles files;
  if (!shards.empty()) {
    if (options.multi_label)
      return InvalidArgument("a sample of a shard has one label, so multi_label needs a list");
    FF_ASSIGN_OR_RETURN(const std::vector<std::string> found, FindShards(shards));
    FF_ASSIGN_OR_RETURN(files.table_, ListShards(found, options.media));
    files.table_.classes = options.classes;
    files.sharded_ = true;
    return files;
  }
  files.folder_ = root ? *root : ParentPath(*list);
  if (list) {
    FF_ASSIGN_OR_RETURN(const std::string text, ReadFile(*list, limits::kListBytes));
    FF_ASSIGN_OR_RETURN(files.table_, WithContext(ParseFileList(text, options), *list));
  } else {
    FF_ASSIGN_OR_RETURN(std::vector<std::string> paths, ListFiles(*root, options.media.is_name));
    if (paths.empty() && folders_of != nullptr) {
      FF_ASSIGN_OR_RETURN(paths, ListFoldersHolding(*root, folders_of));
    }
    FF_ASSIGN_OR_RETURN(files.table_, WithContext(TableOf(paths, options), *root));
  }
  return files;
}

absl::StatusOr<int32_t> LabelledFiles::LabelOfShardSample(const std::string& text) const {
  const std::vector<std::string>& classes = table_.classes;
  const auto named = std::ranges::find(classes, Composed(text), Composed);
  if (named != classes.end()) return named - classes.begin();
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
    sample.meta[extra.name] = std::string(extra.values[row]);
  if (!table_.starts.empty()) sample.meta["start_sec"] = table_.starts[row];
  if (!table_.ends.empty()) sample.meta["end_sec"] = table_.ends[row];
  if (!sharded_) return absl::OkStatus();
  FF_ASSIGN_OR_RETURN(const auto texts, ReadShardTexts(PathOf(row)));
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

}  // namespace framefeed::internal

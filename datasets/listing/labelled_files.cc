#include "framefeed/datasets/listing/labelled_files.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/listing/class_folders.h"
#include "framefeed/datasets/listing/label_numbering.h"
#include "framefeed/datasets/listing/shards.h"
#include "framefeed/io/byte_source.h"

namespace framefeed::internal {

absl::StatusOr<LabelledFiles> LabelledFiles::Load(const std::optional<std::string>& root,
                                                  const std::optional<std::string>& list,
                                                  const std::vector<std::string>& shards,
                                                  const ListOptions& options) {
  if (shards.empty() == (!root && !list))
    return InvalidArgument("give a root folder or a list file, or else shards");
  LabelledFiles files;
  if (!shards.empty()) {
    if (options.multi_label)
      return InvalidArgument("a sample of a shard has one label, so multi_label needs a list");
    FF_ASSIGN_OR_RETURN(const std::vector<std::string> found, FindShards(shards));
    FF_ASSIGN_OR_RETURN(files.table_, ListShards(found, options.media));
    files.table_.classes = options.classes;
    files.shard_media_ = options.media;
    return files;
  }
  files.folder_ = root ? *root : ParentPath(*list);
  if (list) {
    FF_RETURN_IF_ERROR(files.ReadList(*list, options));
  } else {
    FF_ASSIGN_OR_RETURN(files.table_, ListClassFolders(*root, options));
  }
  files.WarnOfUnlabelled();
  return files;
}

absl::Status LabelledFiles::ReadList(const std::string& list, const ListOptions& options) {
  FF_ASSIGN_OR_RETURN(const std::string text, ReadFile(list, limits::kListBytes));
  FF_ASSIGN_OR_RETURN(table_, WithContext(ParseFileList(text, options, list), list));
  // A path need not be UTF-8, as long as its file has that very name.
  if (table_.first_odd_path && absl::IsNotFound(OpenFile(PathOf(*table_.first_odd_path)).status()))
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
        "move them into class folders or give their rows a label, or leave them out"});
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
  if (!shard_media_) return absl::OkStatus();
  FF_ASSIGN_OR_RETURN(const auto texts, ReadShardTexts(PathOf(row), *shard_media_));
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

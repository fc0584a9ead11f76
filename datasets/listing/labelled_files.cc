#include "framefeed/datasets/listing/labelled_files.h"

#include <utility>

#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/datasets/listing/label_numbering.h"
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
                                                  const ListOptions& options,
                                                  bool (*folders_of)(std::string_view)) {
  if (!root && !list) return InvalidArgument("give a root folder or a list file");
  LabelledFiles files;
  files.folder_ = root ? std::filesystem::path(*root) : std::filesystem::path(*list).parent_path();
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

void LabelledFiles::Describe(int64_t row, Sample& sample) const {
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
}

}  // namespace framefeed::internal

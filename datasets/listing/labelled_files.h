#pragma once

#include <optional>
#include <string>

#include "framefeed/core/data/sample.h"
#include "framefeed/datasets/listing/file_list.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

// A dataset's files with their labels, from class folders, a list or tar shards.
class LabelledFiles {
 public:
  // From the options root, list, shards, columns, classes and multi_label. With `folders_of`, a
  // root without any of the media gives the folders that hold files of such names.
  template <typename Options>
  static absl::StatusOr<LabelledFiles> Load(const Options& options, const Media& media,
                                            bool (*folders_of)(std::string_view) = nullptr) {
    return Load(options.has_root() ? std::optional(options.root()) : std::nullopt,
                options.has_list() ? std::optional(options.list()) : std::nullopt,
                {options.shards().begin(), options.shards().end()},
                {{options.columns().begin(), options.columns().end()},
                 {options.classes().begin(), options.classes().end()},
                 options.multi_label(),
                 media},
                folders_of);
  }

  const FileTable& table() const { return table_; }
  int64_t size() const { return table_.paths.size(); }
  std::string PathOf(int64_t row) const { return JoinPath(folder_, table_.paths[row]); }

  // Adds a row's labels to the sample, and its other columns to the meta.
  absl::Status Describe(int64_t row, Sample& sample) const;

 private:
  static absl::StatusOr<LabelledFiles> Load(const std::optional<std::string>& root,
                                            const std::optional<std::string>& list,
                                            const std::vector<std::string>& shards,
                                            const ListOptions& options,
                                            bool (*folders_of)(std::string_view));

  absl::StatusOr<int32_t> LabelOfShardSample(const std::string& text) const;

  std::string folder_;
  bool sharded_ = false;
  FileTable table_;
};

}  // namespace framefeed::internal

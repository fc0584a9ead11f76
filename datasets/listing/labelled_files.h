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
  // From the options root, list, shards, columns, classes and multi_label.
  template <typename Options>
  static absl::StatusOr<LabelledFiles> Load(const Options& options, const Media& media) {
    return Load(options.has_root() ? std::optional(options.root()) : std::nullopt,
                options.has_list() ? std::optional(options.list()) : std::nullopt,
                {options.shards().begin(), options.shards().end()},
                {{options.columns().begin(), options.columns().end()},
                 {options.classes().begin(), options.classes().end()},
                 options.multi_label(),
                 media});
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
                                            const ListOptions& options);

  absl::Status ReadList(const std::string& list, const ListOptions& options);
  void WarnOfUnlabelled() const;

  absl::StatusOr<int32_t> LabelOfShardSample(const std::string& text) const;

  std::string folder_;
  std::optional<Media> shard_media_;  // Empty unless the files are in shards.
  FileTable table_;
};

}  // namespace framefeed::internal

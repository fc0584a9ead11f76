#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "framefeed/core/data/sample.h"
#include "framefeed/io/known_files.h"
#include "framefeed/io/location.h"
#include "framefeed/table/listing/file_list.h"

namespace framefeed::internal {

// A dataset's files with their labels, from class folders, a list or tar shards.
class LabelledFiles {
 public:
  // From the options that VideoClips and Images share.
  template <typename Options>
  static absl::StatusOr<LabelledFiles> Load(const Options& options, const Media& media,
                                            const Resources& resources,
                                            ClipsFrom clips_from = ClipsFrom::kUnstated) {
    Origin origin = {.shards = {options.shards().begin(), options.shards().end()},
                     .captions = options.captions()};
    if (options.has_root()) origin.root = options.root();
    if (options.has_list()) origin.list = options.list();
    if (options.has_classes_file()) origin.classes_file = options.classes_file();
    ListOptions listing = {.columns = {options.columns().begin(), options.columns().end()},
                           .classes = {options.classes().begin(), options.classes().end()},
                           .multi_label = options.multi_label(),
                           .media = media,
                           .path_template = options.path_template(),
                           .clips_from = clips_from,
                           .resources = ForDataset(resources, options.index_cache())};
    for (int i = 0; i < options.column_names_size(); i += 2)
      listing.column_names.emplace_back(options.column_names(i), options.column_names(i + 1));
    return Load(origin, std::move(listing));
  }

  // The files should be opened with these, which know the tables of their shards.
  const Resources& resources() const { return resources_; }
  const FileTable& table() const { return table_; }
  // Whether the config says what columns mean, though there are none.
  bool ignores_columns() const { return names_columns_ && !table_.is_from_metadata; }
  int64_t size() const { return table_.paths.size(); }
  std::string PathOf(int64_t row) const {
    return (is_listed_ ? JoinListed : JoinPath)(folder_, table_.paths[row]);
  }

  // Adds a row's labels to the sample, and its other columns to the meta.
  absl::Status Describe(int64_t row, Sample& sample) const;

  // Each row's first label, or -1.
  absl::StatusOr<std::vector<int64_t>> Labels() const;
  absl::StatusOr<std::vector<double>> NumbersIn(const std::string& column) const;
  // Nothing unless the row has a positive number in a column of one of these names.
  std::optional<double> StatedNumber(int64_t row,
                                     std::initializer_list<std::string_view> names) const;

 private:
  struct Origin {
    std::optional<std::string> root = {};
    std::optional<std::string> list = {};
    std::vector<std::string> shards;
    std::optional<std::string> classes_file = {};
    bool captions = false;
  };

  static absl::StatusOr<LabelledFiles> Load(const Origin& origin, ListOptions options);

  // Null if there is none.
  const FileTable::Extra* ColumnCalled(std::string_view name) const;
  absl::StatusOr<std::string> ReadCaption(int64_t row) const;
  absl::Status ReadList(const std::string& list, const ListOptions& options);
  void WarnOfUnlabelled() const;

  absl::StatusOr<int32_t> LabelOfShardSample(const std::string& text) const;

  Resources resources_;
  std::string folder_;
  std::optional<Media> shard_media_;             // Empty unless the files are in shards.
  std::map<std::string, int32_t> shard_labels_;  // By ClassKey.
  bool is_listed_ = false;                       // Otherwise someone wrote the paths.
  bool captions_ = false;
  bool names_columns_ = false;  // The config does, and gives no list.
  FileTable table_;
};

}  // namespace framefeed::internal

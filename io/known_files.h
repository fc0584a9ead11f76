#pragma once

#include <cstdint>
#include <forward_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "framefeed/core/resources.h"
#include "framefeed/core/shared_cache.h"
#include "framefeed/io/caches/cache_folder.h"

namespace framefeed::internal {

// What a loader has learnt about its files, so that no sample need ask again. A dataset's list is
// fixed when it is made, so a remote object that has been seen since then may be opened without a
// request. Each request for its bytes still checks its version. Thread-safe.
class KnownFiles {
 public:
  // The files in one column of a table that the host language has lent.
  struct HeldColumn {
    std::string table;
    std::string name;
    std::vector<std::string_view> cells;  // By row. An empty one has no data().
    std::shared_ptr<const void> owner;    // Of their bytes.
  };

  // The tables of tar and Parquet files are saved in `index_folder`, unless that is empty.
  explicit KnownFiles(const std::string& index_folder = "");

  // When it was made, by NanosecondsNow.
  int64_t since() const { return since_; }
  const std::optional<CacheFolder>& folder() const { return folder_; }
  // This cache has no limit, as the datasets' own lists grow alike.
  const SharedCache& tables() const { return tables_; }

  // Unlike the tables, a held column lasts in a forked child, so it has no lock. Requires that no
  // other thread looks for one, as is so while a loader's datasets are made.
  void Hold(HeldColumn column) const { held_.push_front(std::move(column)); }
  // Null if there is none.
  const HeldColumn* FindHeld(std::string_view table, std::string_view name) const;

 private:
  int64_t since_;
  std::optional<CacheFolder> folder_;
  SharedCache tables_{INT64_MAX};
  mutable std::forward_list<HeldColumn> held_;
};

// The resources of a dataset, whose own `index_folder` replaces the loader's unless it is empty.
Resources ForDataset(Resources resources, const std::string& index_folder);

}  // namespace framefeed::internal

#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "framefeed/core/resources.h"
#include "framefeed/core/shared_cache.h"
#include "framefeed/io/caches/cache_folder.h"

namespace framefeed::internal {

// What a loader has learnt about its files, so that no sample need ask again. A dataset's list is
// fixed when it is made, so a remote object that has been seen since then may be opened without a
// request. Each request for its bytes still checks its version. Thread-safe.
class KnownFiles {
 public:
  // The tables of tar files are saved in `index_folder`, unless that is empty.
  explicit KnownFiles(const std::string& index_folder = "");

  // When it was made, by NanosecondsNow.
  int64_t since() const { return since_; }
  const std::optional<CacheFolder>& folder() const { return folder_; }
  // This cache has no limit, as the datasets' own lists grow alike.
  const SharedCache& tar_tables() const { return tar_tables_; }

 private:
  int64_t since_;
  std::optional<CacheFolder> folder_;
  SharedCache tar_tables_{INT64_MAX};
};

// The resources of a dataset, whose own `index_folder` replaces the loader's unless it is empty.
Resources ForDataset(Resources resources, const std::string& index_folder);

}  // namespace framefeed::internal

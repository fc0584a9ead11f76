#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "framefeed/core/shared_cache.h"
#include "framefeed/io/caches/cache_folder.h"

namespace framefeed::internal {

// What a dataset has learnt about its files, so that no sample need ask again. A dataset's list is
// fixed when it is made, so within its Scope a remote object that has been seen since then may be
// opened without a request. Each request for its bytes still checks its version. Thread-safe.
class KnownFiles : public std::enable_shared_from_this<KnownFiles> {
 public:
  // While one lives, files that its thread opens go through `known`, which may be null.
  class Scope {
   public:
    explicit Scope(const std::shared_ptr<const KnownFiles>& known);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    const KnownFiles* outer_;
  };

  // The tables of tar files are saved in `cache_folder`, unless that is empty.
  static std::shared_ptr<const KnownFiles> New(const std::string& cache_folder = "");
  // Null outside any scope.
  static std::shared_ptr<const KnownFiles> Current();

  // When it was made, by NanosecondsNow.
  int64_t since() const { return since_; }
  const std::optional<CacheFolder>& folder() const { return folder_; }
  // It has no limit, as the dataset's own list grows alike.
  const SharedCache& tar_tables() const { return tar_tables_; }

 private:
  KnownFiles() = default;

  int64_t since_ = 0;
  std::optional<CacheFolder> folder_;
  SharedCache tar_tables_{INT64_MAX};
};

}  // namespace framefeed::internal

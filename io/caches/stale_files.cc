#include "framefeed/io/caches/stale_files.h"

#include <utility>

#include "framefeed/io/local_file.h"

namespace framefeed::internal {

void StaleFiles::Examine(const EntryHeader& header) {
  const CacheKey& key = header.key;
  Version version = {header.written, key.file_hash()};
  if (key.file.starts_with('/')) {
    const auto file = OpenLocalFile(key.file, Opens::kWhenRead);
    is_stale_[version.file_hash] =
        file.ok() ? (*file)->version() != key.version : absl::IsNotFound(file.status());
    return;
  }
  is_stale_[version.file_hash] = false;
  const auto [latest, is_first] = latest_.emplace(key.file, version);
  if (is_first || latest->second.file_hash == version.file_hash) return;
  if (version.written > latest->second.written) std::swap(version, latest->second);
  is_stale_[version.file_hash] = true;
}

}  // namespace framefeed::internal

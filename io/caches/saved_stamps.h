#pragma once

#include <optional>
#include <string>

#include "framefeed/io/caches/block_cache.h"
#include "framefeed/io/caches/disk_cache.h"

// What servers last said of their objects, kept in a DiskCache. A run's ranks and processes then
// ask once for each object between them, and a hit makes no request.
namespace framefeed::internal {

std::optional<Stamp> FindSavedStamp(const DiskCache& cache, const std::string& identity);
void SaveStamp(const DiskCache& cache, const std::string& identity, const Stamp& stamp);

}  // namespace framefeed::internal

#include "framefeed/io/caches/saved_stamps.h"

#include "framefeed/io/caches/byte_fields.h"

namespace framefeed::internal {
namespace {

CacheKey KeyOfStamp(const std::string& identity) { return {.file = "stamp of " + identity}; }

}  // namespace

std::optional<Stamp> FindSavedStamp(const DiskCache& cache, const std::string& identity) {
  const std::optional<std::string> bytes = cache.FindWhole(KeyOfStamp(identity));
  if (!bytes) return std::nullopt;
  Stamp stamp;
  FieldParser parse(*bytes);
  parse(stamp.size, stamp.version, stamp.seen);
  return parse.ok() && stamp.size >= 0 ? std::optional(stamp) : std::nullopt;
}

void SaveStamp(const DiskCache& cache, const std::string& identity, const Stamp& stamp) {
  FieldWriter write;
  write(stamp.size, stamp.version, stamp.seen);
  cache.PutWhole(KeyOfStamp(identity), write.bytes);
}

}  // namespace framefeed::internal

#include "framefeed/decode/internal/cache/cached_picture.h"

#include <array>
#include <utility>

#include "framefeed/core/machine_faults.h"
#include "framefeed/core/threads/work_meter.h"

namespace framefeed::internal {
namespace {

enum Part { kNote, kFrame, kParts };

using Found = absl::StatusOr<std::optional<NotedFrame>>;

Found Find(const DiskCache& cache, const CacheKey& key, const FrameUse& use, int64_t raw_bytes) {
  const std::optional<DiskCache::Entry> entry = cache.Find(key);
  if (!entry || entry->parts() != kParts) return std::nullopt;
  std::optional<std::string> note = entry->Read(kNote);
  FF_ASSIGN_OR_RETURN(std::optional<DecodedFrame> frame, ReadFrame(*entry, kFrame, use));
  if (!note || !frame) return std::nullopt;
  CountWork(Work::kCacheHits, 1);
  cache.coverage()->NoteCovered(1, raw_bytes, entry->SizeOf(kFrame));
  return NotedFrame{*std::move(note), *std::move(frame)};
}

}  // namespace

std::optional<std::string> FindNote(const DiskCache& cache, const CacheKey& key) {
  const std::optional<DiskCache::Entry> entry = cache.Find(key);
  return entry && entry->parts() == kParts ? entry->Read(kNote) : std::nullopt;
}

Found FindOrDecode(const DiskCache& cache, const CacheKey& key, const FrameUse& use,
                   int64_t raw_bytes, const std::function<absl::StatusOr<NotedFrame>()>& decode) {
  if (Found found = Find(cache, key, use, raw_bytes); !found.ok() || *found) return found;
  const auto decline = [&] { cache.coverage()->NoteDeclined(1, key.place_hash(), raw_bytes); };
  if (!cache.MayAdd(key)) {
    CountWork(Work::kCacheMisses, 1);
    decline();
    return std::nullopt;
  }
  FF_ASSIGN_OR_RETURN(const FileLock claim, cache.Claim(key));
  if (Found found = Find(cache, key, use, raw_bytes); !found.ok() || *found) return found;
  CountWork(Work::kCacheMisses, 1);
  const ShortageWatch watch;
  FF_ASSIGN_OR_RETURN(NotedFrame made, decode());
  // A codec that lacked memory may have given wrong pixels.
  if (watch.saw_shortage()) return made;
  FramePacker packer;
  FF_ASSIGN_OR_RETURN(const std::string_view packed, packer.Pack(made.frame));
  if (cache.Put(key, std::array<std::string_view, kParts>{made.note, packed})) {
    cache.coverage()->NoteCovered(1, raw_bytes, std::ssize(packed));
  } else {
    decline();
  }
  return made;
}

}  // namespace framefeed::internal

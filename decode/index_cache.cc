#include "framefeed/decode/index_cache.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "framefeed/core/limits.h"
#include "framefeed/core/lru_cache.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/per_process.h"
#include "framefeed/decode/internal/index_migration.h"
#include "framefeed/decode/internal/saved_index.h"
#include "framefeed/decode/internal/video_file.h"
#include "framefeed/io/write_file.h"

namespace framefeed {
namespace {

using internal::VideoFile;
using internal::VideoIndex;

std::filesystem::path PathFor(const std::string& folder, const std::string& key) {
  const uint64_t hash =
      internal::StableHash({reinterpret_cast<const uint8_t*>(key.data()), key.size()});
  const std::string name = absl::StrCat(absl::Hex(hash, absl::kZeroPad16), ".index");
  return std::filesystem::path(folder) / name.substr(0, 2) / name;
}

int64_t BytesOf(const VideoIndex& index) {
  // The floor caps the number of entries, so that memory soon levels off over many short videos.
  return std::max<int64_t>(32 << 10, index.bytes());
}

}  // namespace

struct IndexCache::State {
  struct Guarded {
    LruCache<std::string, const VideoFile> files;
    absl::Status write_status;
  };
  PerProcess<Guarded> guarded;
};

IndexCache::IndexCache(std::string folder, int64_t memory_bytes)
    : folder_(std::move(folder)), memory_bytes_(memory_bytes), state_(std::make_unique<State>()) {}

IndexCache::~IndexCache() = default;

absl::Status IndexCache::write_status() const { return state_->guarded.Lock()->write_status; }

absl::StatusOr<std::shared_ptr<const VideoFile>> IndexCache::Describe(
    const std::shared_ptr<const ByteSource>& source, int stream, bool by_decoding,
    std::unique_ptr<internal::Demuxer>& demuxer) const {
  const std::string identity = memory_bytes_ > 0 || !folder_.empty() ? source->identity() : "";
  const std::string key = absl::StrCat(stream, by_decoding ? " decoded " : " ", identity);
  const std::string memory_key = absl::StrCat(source->version(), " ", key);
  if (auto known = state_->guarded.Lock()->files.Find(memory_key)) return known;

  const bool uses_folder = !folder_.empty() && !identity.empty();
  std::optional<internal::ParsedIndex> parsed;
  if (uses_folder) {
    const auto bytes = ReadFile(PathFor(folder_, key), limits::kVideoPackets * 64);
    if (bytes.ok()) parsed = internal::ParseIndex(*bytes, key, source->version());
  }
  const bool up_to_date = parsed && parsed->version == internal::kIndexVersion;
  const bool must_save = uses_folder && !up_to_date;
  const auto describe = [&]() -> absl::StatusOr<std::shared_ptr<const VideoFile>> {
    FF_ASSIGN_OR_RETURN(demuxer, internal::OpenVideoStream(source, stream));
    std::optional<VideoIndex> saved = parsed ? std::optional(parsed->index) : std::nullopt;
    if (saved && !up_to_date) {
      FF_ASSIGN_OR_RETURN(saved, internal::MigrateIndex(*std::move(saved), source, *demuxer));
    }
    const auto cheapest = by_decoding ? VideoIndex::Method::kDecode : VideoIndex::Method::kTable;
    return VideoFile::Describe(*demuxer, cheapest, std::move(saved));
  };
  FF_ASSIGN_OR_RETURN(auto file, internal::GuardedAndRepeated(describe));
  const absl::Status written =
      must_save
          ? WriteFileAtomically(PathFor(folder_, key),
                                {internal::SerializeIndex(file->index, key, source->version())})
          : absl::OkStatus();

  const auto guarded = state_->guarded.Lock();
  if (!identity.empty())
    guarded->files.Insert(memory_key, file, BytesOf(file->index), memory_bytes_);
  if (!written.ok() && guarded->write_status.ok()) {
    guarded->write_status = written;
    std::fprintf(stderr, "framefeed: warning: indexes are not being saved: %s\n",
                 std::string(written.message()).c_str());
  }
  return file;
}

}  // namespace framefeed

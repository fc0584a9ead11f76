#include "framefeed/decode/internal/video/index_store.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "framefeed/core/limits.h"
#include "framefeed/decode/internal/bitstream/packet_inspector.h"
#include "framefeed/decode/internal/cache/cached_description.h"
#include "framefeed/decode/internal/index/saved_index.h"

namespace framefeed::internal {
namespace {

using Described = absl::StatusOr<std::shared_ptr<const VideoFile>>;

// This caps the number of entries, so that memory soon levels off over many short videos.
constexpr int64_t kLeastEntryBytes = 64 << 10;

// Whether an index of version 2 may be wrong, so that it must be built again.
bool MayBeOutdated(const VideoIndex& index, const Demuxer& demuxer) {
  // Reading a table again costs no more than checking it.
  if (index.method == VideoIndex::Method::kTable) return true;
  // B-frames that an MPEG-4 header does not announce were taken for ordinary ones.
  if (PacketInspector(*demuxer.stream().codecpar).sequence().low_delay && index.may_skip &&
      (index.reorder_depth > 0 || index.frames.size() != index.packets.size())) {
    return true;
  }
  if (index.method == VideoIndex::Method::kScan) return false;
  // Bare streams had false times, and edit lists that jump had frames that were falsely lost.
  const std::vector<VideoIndex::Frame> frames = index.frames.Unpacked();
  return demuxer.is_bare() || std::ranges::any_of(frames, &VideoIndex::Frame::lost);
}

// Builds the index unless `saved` can stand for it.
Described Describe(const std::shared_ptr<const ByteSource>& source, int stream, bool by_decoding,
                   const std::optional<ParsedIndex>& saved, std::unique_ptr<Demuxer>& demuxer) {
  return GuardedAndRepeated([&]() -> Described {
    FF_ASSIGN_OR_RETURN(demuxer, OpenVideoStream(source, stream));
    std::optional<VideoIndex> index;
    if (saved && (saved->version == kIndexVersion || !MayBeOutdated(saved->index, *demuxer)))
      index = saved->index;
    const auto cheapest = by_decoding ? VideoIndex::Method::kDecode : VideoIndex::Method::kTable;
    return VideoFile::Describe(*demuxer, cheapest, std::move(index));
  });
}

}  // namespace

IndexStore::IndexStore(std::string folder, int64_t memory_bytes, int open_readers)
    : keeps_anything_(memory_bytes > 0 || !folder.empty()),
      memory_(memory_bytes, kLeastEntryBytes) {
  if (!folder.empty()) folder_.emplace(std::move(folder));
  if (open_readers > 0) pool_ = std::make_shared<DecoderPool>(open_readers);
}

std::string IndexStore::IdentityOf(const ByteSource& source) const {
  return keeps_anything_ ? source.identity() : "";
}

Described IndexStore::Open(const Request& request, const std::string& key,
                           std::unique_ptr<Demuxer>& demuxer) const {
  std::optional<ParsedIndex> saved;
  const auto describe = [&] {
    return Describe(request.source, request.stream, request.by_decoding, saved, demuxer);
  };
  if (!folder_ || key.empty()) return describe();
  const std::string version = request.source->version();
  std::shared_ptr<const VideoFile> built;
  const auto use = [&](std::string_view bytes) {
    saved = ParseIndex(bytes, key, version);
    return saved && saved->version == kIndexVersion;
  };
  const auto make = [&]() -> absl::StatusOr<std::string> {
    FF_ASSIGN_OR_RETURN(built, describe());
    return SerializeIndex(built->index, key, version);
  };
  const uint64_t hash = StableHash({reinterpret_cast<const uint8_t*>(key.data()), key.size()});
  FF_RETURN_IF_ERROR(folder_->UseOrMake({hash, ".index", limits::kVideoPackets * 64}, use, make));
  return built ? built : describe();
}

Described IndexStore::DescribeVideo(const Request& request,
                                    std::unique_ptr<Demuxer>& demuxer) const {
  const std::string identity = IdentityOf(*request.source);
  const std::string key =
      identity.empty()
          ? ""
          : absl::StrCat(request.stream, request.by_decoding ? " decoded " : " ", identity);
  const auto describe = [&]() -> Described {
    if (request.cache == nullptr) return Open(request, key, demuxer);
    std::shared_ptr<const VideoFile> file;
    const auto use = [&](std::string_view bytes) {
      return (file = ParseDescription(bytes)) != nullptr;
    };
    const auto make = [&]() -> absl::StatusOr<std::string> {
      FF_ASSIGN_OR_RETURN(file, Open(request, key, demuxer));
      return SerializeDescription(*file);
    };
    FF_RETURN_IF_ERROR(request.cache->UseOrMake(request.key, use, make));
    return file;
  };
  if (key.empty()) return describe();
  return memory_.Get(absl::StrCat(request.source->version(), " ", key), describe);
}

absl::StatusOr<std::shared_ptr<const AudioFile>> IndexStore::DescribeAudio(
    const std::shared_ptr<const ByteSource>& source) const {
  const auto describe = [&] {
    return GuardedAndRepeated([&] { return AudioFile::Describe(source); });
  };
  const std::string identity = IdentityOf(*source);
  if (identity.empty()) return describe();
  return memory_.Get(absl::StrCat(source->version(), " audio ", identity), describe);
}

}  // namespace framefeed::internal

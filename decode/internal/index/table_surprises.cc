#include "framefeed/decode/internal/index/table_surprises.h"

#include <optional>
#include <utility>

#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/decode/internal/index/index_builder.h"

namespace framefeed::internal {

bool SurprisesTable(const VideoFile& file, int32_t packet, const PacketFacts& facts) {
  const VideoIndex& index = file.index;
  if (index.method != VideoIndex::Method::kTable || !KeepsHeaders(file.stream.codec->codec_id))
    return false;
  return facts.irregular || (facts.ends_sequence && packet + 1 < std::ssize(index.packets)) ||
         (facts.changes_headers && facts.headers != index.key_headers);
}

absl::Status RescanFile(const VideoFile& file, std::shared_ptr<const ByteSource> source) {
  if (const Rescan known = *file.rescan.Lock(); known.index || known.renumbers)
    return absl::OkStatus();
  const ShortageWatch watch;
  FF_ASSIGN_OR_RETURN(const auto demuxer, OpenVideoStream(std::move(source), file.stream.number));
  FF_ASSIGN_OR_RETURN(std::optional<VideoIndex> scanned, IndexFromScan(*demuxer));
  if (watch.saw_shortage()) return OutOfMemory();
  Rescan found = {.renumbers = !scanned || scanned->frames != file.index.frames};
  if (scanned && !found.renumbers) found.index = std::make_shared<VideoIndex>(*std::move(scanned));
  *file.rescan.Lock() = std::move(found);
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const VideoIndex>> RescannedIndex(const VideoFile& file) {
  if (file.index.method != VideoIndex::Method::kTable) return nullptr;
  const Rescan known = *file.rescan.Lock();
  if (!known.renumbers) return known.index;
  return DataLoss(
      "it has a splice or a change of format that its table does not show, so only decoding can "
      "tell its frames; set index_by_decoding");
}

}  // namespace framefeed::internal

#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "framefeed/decode/internal/frames/decoded_frame.h"
#include "framefeed/decode/internal/index/video_file.h"
#include "framefeed/io/caches/disk_cache.h"

namespace framefeed::internal {

// One video's frames in the cache. An entry holds a run of neighbours from one group of pictures,
// or a single frame. Thread-safe.
class CachedVideo {
 public:
  using Sink = std::function<absl::Status(int64_t frame, const DecodedFrame&)>;
  // Passes on the frames, which ascend, but for those that are lost.
  using Decode = std::function<absl::Status(std::span<const int64_t> frames, const Sink&)>;
  using Deliver = std::function<absl::Status(const DecodedFrame&, PixelSource::Targets)>;

  // Requires resources with a cache. `key` names the stream and how it is indexed.
  CachedVideo(Resources resources, const CacheKey& key, std::shared_ptr<const VideoFile> file);

  // Delivers the frames that the cache has, and those that it decodes to keep. It returns the other
  // targets: those of lost frames, and those for which there is no room.
  absl::StatusOr<std::vector<FrameTarget>> Serve(PixelSource::Targets targets, const Decode& decode,
                                                 const Deliver& deliver) const;

  // If a read has shown that the file's table misleads, no run uses the frames from before.
  void NoteWhetherTableMisleads() const;

 private:
  class Visit;

  Resources resources_;
  CacheKey table_misleads_;
  CacheKey frames_;
  std::shared_ptr<const VideoFile> file_;
};

}  // namespace framefeed::internal

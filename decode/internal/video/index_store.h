#pragma once

#include <memory>
#include <optional>
#include <string>

#include "framefeed/core/shared_cache.h"
#include "framefeed/decode/internal/audio/audio_stream.h"
#include "framefeed/decode/internal/index/video_file.h"
#include "framefeed/decode/internal/video/decoder_pool.h"
#include "framefeed/io/caches/cache_folder.h"
#include "framefeed/io/caches/disk_cache.h"

namespace framefeed::internal {

// What an IndexCache holds. Thread-safe.
class IndexStore {
 public:
  IndexStore(std::string folder, int64_t memory_bytes, int open_readers);

  struct Request {
    std::shared_ptr<const ByteSource> source;
    int stream = -1;
    bool by_decoding = false;
    // If the cache is set, it keeps the description under this key.
    const DiskCache* cache = nullptr;
    CacheKey key = {};
  };

  // Sets `demuxer` if this call had to open one.
  absl::StatusOr<std::shared_ptr<const VideoFile>> DescribeVideo(
      const Request& request, std::unique_ptr<Demuxer>& demuxer) const;

  // It is kept only in memory.
  absl::StatusOr<std::shared_ptr<const AudioFile>> DescribeAudio(
      const std::shared_ptr<const ByteSource>& source) const;

  // Null if each reader keeps its own decoder.
  const std::shared_ptr<const DecoderPool>& pool() const { return pool_; }
  absl::Status write_status() const { return folder_ ? folder_->write_status() : absl::OkStatus(); }

 private:
  // Empty if nothing is to be kept of the source.
  std::string IdentityOf(const ByteSource& source) const;
  // With the folder's index, if it has one under `key`, which may be empty.
  absl::StatusOr<std::shared_ptr<const VideoFile>> Open(const Request& request,
                                                        const std::string& key,
                                                        std::unique_ptr<Demuxer>& demuxer) const;

  std::optional<CacheFolder> folder_;
  bool keeps_anything_;
  SharedCache memory_;
  std::shared_ptr<const DecoderPool> pool_;
};

}  // namespace framefeed::internal

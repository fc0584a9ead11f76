#pragma once

#include <functional>
#include <optional>
#include <string>

#include "framefeed/decode/internal/cache/packed_frame.h"

// A photo or a mask in the cache: one entry, with a note of what its header says, and its frame.
namespace framefeed::internal {

struct NotedFrame {
  std::string note;
  DecodedFrame frame;
};

std::optional<std::string> FindNote(const DiskCache& cache, const CacheKey& key);

// The cache's frame, or else the one that `decode` gives, which is then kept. Nothing, without
// decoding, if the cache lacks it and is full. `raw_bytes` is about what its planes take.
absl::StatusOr<std::optional<NotedFrame>> FindOrDecode(
    const DiskCache& cache, const CacheKey& key, const FrameUse& use, int64_t raw_bytes,
    const std::function<absl::StatusOr<NotedFrame>()>& decode);

}  // namespace framefeed::internal

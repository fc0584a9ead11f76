#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "framefeed/decode/internal/video/decode_session.h"

// Groups of pictures do not depend on each other, so a request over many of them scales with a
// decoder for each thread. FFmpeg's frame threads would wait for each other within every group.
namespace framefeed::internal {

using FrameGroups = std::vector<std::vector<int64_t>>;

// Ascending, distinct frames by the entry that they decode from, the most work first. Empty unless
// that is much work, and evenly enough spread.
FrameGroups GroupsWorthThreads(const VideoIndex& index, std::span<const int64_t> frames);

struct ParallelDecode {
  // Passes frames to `sink` on the calling thread, in any order. Returns those that seem lost,
  // ascending.
  absl::StatusOr<std::vector<int64_t>> Run(FrameGroups groups, const DecodeSession::Sink& sink);

  std::shared_ptr<const ByteSource> source;
  std::shared_ptr<const VideoFile> file;
  int threads = 1;
  bool skip_unwanted = true;
  int64_t packets_decoded = 0;  // Run adds to it.
};

}  // namespace framefeed::internal

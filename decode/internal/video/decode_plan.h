#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "framefeed/decode/internal/index/video_index.h"

// Pure functions from an index and a request to the work that serves it.
namespace framefeed::internal {

// What decoding has shown about a file that its index does not say.
struct Lessons {
  std::map<int32_t, int64_t> entry_good_from;  // By packet: a later first frame for that entry.
  std::map<int32_t, bool> damaged_packets;     // Whether other packets depend on each.
  std::set<int64_t> lost_frames;
  bool careful = false;  // Skip nothing, and start anew at every entry.
};

// Where an open decoder stands.
struct DecodePosition {
  int32_t start_packet = 0;  // Where it last sought to.
  int32_t next_packet = 0;
  int64_t next_frame = 0;  // Earlier frames are gone.
};

// One pass over consecutive packets.
struct DecodeRun {
  bool seek = true;  // Otherwise it goes on from the decoder's position.
  int32_t first_packet = 0;
  int32_t last_packet = 0;      // The last one that a wanted frame needs.
  std::vector<int64_t> frames;  // Wanted, ascending.
  bool may_skip = true;

  // Whether a packet can be left out, provided that no other depends on it. Those shown after the
  // wanted frames are kept, so that the next request can go on from here.
  bool Skips(const VideoIndex::Packet& packet) const;
};

// The last entry from which `frame` decodes.
const VideoIndex::Entry& EntryFor(const VideoIndex& index, const Lessons& lessons, int64_t frame);

// Whether `frame` is damaged or may depend on a packet that is.
bool IsLost(const VideoIndex& index, const Lessons& lessons, int64_t frame);

// The packets that leave a new decoder with the headers that a sequential decode has on reaching
// `entry_packet`, ascending.
std::vector<int32_t> PacketsWithHeadersFor(const VideoIndex& index, int32_t entry_packet);

// Requires ascending, distinct frames of the index.
std::vector<DecodeRun> PlanDecode(const VideoIndex& index, const Lessons& lessons,
                                  std::span<const int64_t> frames,
                                  const std::optional<DecodePosition>& position);

}  // namespace framefeed::internal

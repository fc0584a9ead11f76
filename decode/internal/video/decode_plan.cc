#include "framefeed/decode/internal/video/decode_plan.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/precondition.h"

namespace framefeed::internal {
namespace {

int32_t LastPacketFor(const VideoIndex& index, int64_t frame) {
  const int32_t packet = index.frames[frame].packet;
  // A packet that shows nothing may hold the second field of the one before.
  const bool continued = index.method == VideoIndex::Method::kDecode &&
                         packet + 1 < std::ssize(index.packets) &&
                         index.packets[packet + 1].frame < 0;
  return continued ? packet + 1 : packet;
}

}  // namespace

bool DecodeRun::Skips(const VideoIndex::Packet& packet) const {
  return may_skip && packet.frame < frames.back() &&
         !std::ranges::binary_search(frames, packet.frame);
}

const VideoIndex::Entry& EntryFor(const VideoIndex& index, const Lessons& lessons, int64_t frame) {
  auto entry = std::ranges::upper_bound(index.entries, index.frames[frame].packet, {},
                                        &VideoIndex::Entry::packet) -
               1;
  for (; entry != index.entries.begin(); --entry) {
    const auto learnt = lessons.entry_good_from.find(entry->packet);
    if (frame >= (learnt == lessons.entry_good_from.end() ? entry->first_frame : learnt->second))
      break;
  }
  return *entry;
}

bool IsLost(const VideoIndex& index, const Lessons& lessons, int64_t frame) {
  if (index.frames[frame].lost || lessons.lost_frames.contains(frame)) return true;
  const int32_t own = index.frames[frame].packet;
  const auto end = lessons.damaged_packets.upper_bound(own);
  return std::any_of(lessons.damaged_packets.lower_bound(EntryFor(index, lessons, frame).packet),
                     end, [&](const auto& damage) {
                       const auto [packet, is_reference] = damage;
                       // Only leading pictures refer to leading pictures.
                       const bool apart =
                           index.packets[packet].leading && !index.packets[own].leading;
                       return packet == own || (is_reference && !apart);
                     });
}

std::vector<int32_t> PacketsWithHeadersFor(const VideoIndex& index, int32_t entry_packet) {
  // Of packets with equal headers, the last has the final say. The first is needed too, as other
  // headers may build on it.
  std::map<uint64_t, std::pair<int32_t, int32_t>> first_and_last;
  for (const auto& [packet, headers] : index.header_changes) {
    if (packet >= entry_packet) break;
    first_and_last.try_emplace(headers, packet, packet).first->second.second = packet;
  }
  std::set<int32_t> packets;
  for (const auto& [headers, ends] : first_and_last) packets.insert({ends.first, ends.second});
  return {packets.begin(), packets.end()};
}

std::vector<DecodeRun> PlanDecode(const VideoIndex& index, const Lessons& lessons,
                                  std::span<const int64_t> frames,
                                  const std::optional<DecodePosition>& position) {
  FF_REQUIRE(std::ranges::adjacent_find(frames, std::greater_equal()) == frames.end());
  FF_REQUIRE(frames.empty() || (frames.front() >= 0 && frames.back() < std::ssize(index.frames)));
  std::vector<DecodeRun> runs;
  const bool may_skip = index.may_skip && !lessons.careful;
  int32_t start = position ? position->start_packet : 0;
  for (const int64_t frame : frames) {
    const int32_t entry = EntryFor(index, lessons, frame).packet;
    const auto reaches = [&](int32_t next_packet) {
      return lessons.careful ? entry == start : start <= entry && entry <= next_packet;
    };
    if (runs.empty() && position && frame >= position->next_frame &&
        reaches(position->next_packet)) {
      runs.push_back({false, position->next_packet, position->next_packet - 1, {}, may_skip});
    } else if (runs.empty() || !reaches(runs.back().last_packet + 1)) {
      start = entry;
      runs.push_back({true, entry, entry, {}, may_skip});
    }
    runs.back().last_packet = std::max(runs.back().last_packet, LastPacketFor(index, frame));
    runs.back().frames.push_back(frame);
  }
  return runs;
}

}  // namespace framefeed::internal

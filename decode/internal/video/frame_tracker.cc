#include "framefeed/decode/internal/video/frame_tracker.h"

#include <algorithm>
#include <utility>

#include "framefeed/decode/internal/ffmpeg/decoder.h"

namespace framefeed::internal {

void FrameTracker::Restart(int32_t start_packet, Trust trust) {
  start_packet_ = start_packet;
  const auto next =
      std::ranges::upper_bound(index_.entries, start_packet, {}, &VideoIndex::Entry::packet);
  next_entry_packet_ = next == index_.entries.end() ? INT32_MAX : next->packet;
  trust_ = trust;
  awaited_.clear();
  held_.clear();
}

bool FrameTracker::Expects(int32_t packet) const {
  return index_.method != VideoIndex::Method::kDecode &&
         !(index_.packets[packet].leading && packet < next_entry_packet_);
}

void FrameTracker::Sent(int32_t packet) {
  if (Expects(packet) && index_.packets[packet].frame >= 0) awaited_.insert(packet);
}

std::optional<int32_t> FrameTracker::Add(FramePtr frame) {
  const int32_t packet = Decoder::PacketOf(*frame);
  if (packet < start_packet_) return std::nullopt;
  if (Expects(packet) && Decoder::IsDamaged(*frame)) return packet;
  const int32_t number = index_.packets[packet].frame;
  if (number < 0) return std::nullopt;
  if (index_.method != VideoIndex::Method::kDecode) {
    if (awaited_.erase(packet) == 0) return std::nullopt;
    // Frames come out in order, so one that was passed over will never come.
    for (const int32_t awaited : awaited_) {
      if (index_.packets[awaited].frame < number) return awaited;
    }
  }
  held_.push_back({std::move(frame), packet});
  return std::nullopt;
}

FrameTracker::State FrameTracker::Advance(int64_t frame) {
  if (index_.method == VideoIndex::Method::kDecode) return AdvanceByHash(frame);
  while (!held_.empty() && index_.packets[held_.front().packet].frame < frame) held_.pop_front();
  if (held_.empty()) return State::kWaiting;
  if (index_.packets[held_.front().packet].frame > frame) return State::kWrong;
  if (trust_ == Trust::kAtOnce) return State::kReady;
  return awaited_.empty() || *awaited_.begin() > held_.front().packet ? State::kReady
                                                                      : State::kWaiting;
}

FrameTracker::State FrameTracker::AdvanceByHash(int64_t frame) {
  const VideoIndex::Frame wanted = index_.frames[frame];
  for (; !held_.empty(); held_.pop_front()) {
    Held& held = held_.front();
    if (index_.packets[held.packet].frame > frame) return State::kWrong;
    if (held.packet != wanted.packet) continue;
    if (!held.hash) held.hash = HashPlanes(*held.pixels);
    // Some decoders leave padding bits unset, so that even a repeat of the indexing can differ.
    const bool alone = index_.packets[held.packet].frame == frame;
    if (held.hash == wanted.hash || (trust_ == Trust::kByDefinition && alone)) return State::kReady;
  }
  return State::kWaiting;
}

std::optional<int32_t> FrameTracker::FirstAwaited() const {
  return awaited_.empty() ? std::nullopt : std::optional(*awaited_.begin());
}

}  // namespace framefeed::internal

#include "framefeed/decode/internal/video/frame_rings.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <list>
#include <mutex>
#include <optional>
#include <set>
#include <thread>
#include <utility>

#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"

extern "C" {
#include <libavutil/imgutils.h>
}

namespace framefeed::internal {
namespace {

// A decoder leaves out an unwanted packet only if it knows of a later frame that is wanted.
constexpr int64_t kFramesAtOnce = 8;
constexpr int64_t kMostBytesOfSpan = 1 << 30;
// Beyond one clip's span, a ring holds this much, so that several threads can render from it.
constexpr int64_t kBytesForEachThread = 32 << 20;
constexpr int kMostThreadsOfRing = 8;
// Each ring decodes a few packets beyond its last frame, so none starts this close after another.
constexpr int64_t kLeastFramesBetweenRings = 256;
constexpr std::chrono::milliseconds kInterruptPoll(50);

using Frame = std::shared_ptr<const AVFrame>;

// A ring serves only calls that agree in all of these.
struct Key {
  bool operator==(const Key&) const = default;

  std::shared_ptr<const ClipRun::Frames> frames;
  std::shared_ptr<const VideoFile> file;
  bool table_misleads = false;  // Frames from before that was found may be wrong.
};

// Its places count the frames of the run.
struct Ring {
  int64_t end() const { return first + std::ssize(kept); }

  Key key;
  int64_t first = 0;
  std::deque<Frame> kept = {};  // Null for a lost frame.
  bool is_decoding = false;     // The call that has set this owns the session.
  std::unique_ptr<DecodeSession> session = {};
};

int64_t BytesOfFrame(const VideoFile& file) {
  const AVCodecParameters& codec = *file.stream.codec;
  const int stated = av_image_get_buffer_size(static_cast<AVPixelFormat>(codec.format), codec.width,
                                              codec.height, /*align=*/64);
  constexpr int64_t kLeastBytes = 16 << 10;
  return std::max({int64_t{stated}, int64_t{codec.width} * codec.height * 3 / 2, kLeastBytes});
}

int64_t KeyFrameOf(const VideoIndex& index, int64_t frame) {
  return std::min<int64_t>(EntryFor(index, Lessons(), frame).first_frame, frame);
}

}  // namespace

struct FrameRings::Shared {
  std::mutex mutex;
  std::condition_variable changed;
  std::list<std::shared_ptr<Ring>> rings;  // The one that was used last comes first.
  std::list<const Call*> calls;
};

// One call of Serve. Other calls read its members, so it changes them only under the lock. No
// decoder is closed under the lock, since closing a file may need Python's.
class FrameRings::Call {
 public:
  Call(Shared& shared, const ClipRun& run, const Video& video, std::set<int64_t> places)
      : shared_(shared),
        run_(run),
        video_(video),
        numbers_(run.frames->numbers),
        key_{run.frames, video.file, video.file->table_misleads()},
        pending_(std::move(places)) {
    const std::lock_guard lock(shared_.mutex);
    // A signal handler may read the video while a call of its thread is suspended.
    must_not_wait_ = std::ranges::count(shared_.calls, thread_, &Call::thread_) > 0;
    shared_.calls.push_back(this);
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  ~Call() {
    const std::lock_guard lock(shared_.mutex);
    shared_.calls.remove(this);
    // One more than the runs are kept, as a clip may begin in one ring and end in the next.
    int idle = 0;
    for (auto ring = shared_.rings.begin(); ring != shared_.rings.end();) {
      const auto current = ring++;
      if (!IsInUse(**current) && ++idle > run_.runs + 1)
        closed_.splice(closed_.end(), shared_.rings, current);
    }
    shared_.changed.notify_all();
  }

  // Any one of the pending frames with its place, or nothing if the rings will give no more.
  absl::StatusOr<std::optional<std::pair<int64_t, Frame>>> Next() {
    std::unique_lock lock(shared_.mutex);
    while (!pending_.empty() && !must_not_wait_) {
      if (auto taken = TakeKept()) return taken;
      Use(RingToReach(*pending_.begin()));
      if (const int64_t end = EndOfNextFrames(*ring_); !ring_->is_decoding && end > ring_->end()) {
        const absl::Status status = Advance(*ring_, end, lock);
        if (absl::IsCancelled(status)) return status;
        if (!status.ok()) break;
      } else {
        shared_.changed.wait_for(lock, kInterruptPoll);
        lock.unlock();
        FF_RETURN_IF_ERROR(CheckInterrupt());
        lock.lock();
      }
    }
    return std::nullopt;
  }

  const std::set<int64_t>& pending() const { return pending_; }
  int64_t packets() const { return packets_; }

 private:
  // The first place that this call awaits from a ring's frames, or else the ring's end.
  int64_t FirstPendingIn(const Ring& ring) const {
    const auto place = pending_.lower_bound(ring.first);
    return key_ == ring.key && place != pending_.end() ? std::min(*place, ring.end()) : ring.end();
  }

  int64_t FirstAwaitedIn(const Ring& ring) const {
    int64_t first = ring.end();
    for (const Call* call : shared_.calls) first = std::min(first, call->FirstPendingIn(ring));
    return first;
  }

  bool IsInUse(const Ring& ring) const {
    return FirstAwaitedIn(ring) < ring.end() ||
           std::ranges::any_of(
               shared_.calls, [&](const Call* call) { return call->ring_.get() == &ring; });
  }

  void Use(std::list<std::shared_ptr<Ring>>::iterator ring) {
    shared_.rings.splice(shared_.rings.begin(), shared_.rings, ring);
    if (ring_ && ring_ != *ring) closed_.push_back(ring_);
    ring_ = *ring;
  }

  std::optional<std::pair<int64_t, Frame>> TakeKept() {
    for (auto ring = shared_.rings.begin(); ring != shared_.rings.end(); ++ring) {
      const int64_t place = FirstPendingIn(**ring);
      if (place == (*ring)->end()) continue;
      Use(ring);
      pending_.erase(place);
      return std::pair(place, ring_->kept[place - ring_->first]);
    }
    return std::nullopt;
  }

  // The nearest ring before a place, or a new one if starting at a key frame is quicker.
  std::list<std::shared_ptr<Ring>>::iterator RingToReach(int64_t place) {
    const int64_t key_frame = KeyFrameOf(video_.file->index, numbers_[place]);
    // Where one ring has reached another's start, the other goes on.
    const auto nearness = [](const Ring& ring) { return std::pair(ring.end(), ring.first); };
    auto nearest = shared_.rings.end();
    for (auto ring = shared_.rings.begin(); ring != shared_.rings.end(); ++ring) {
      const int64_t end = (*ring)->end();
      if ((*ring)->key == key_ && end <= place &&
          key_frame < numbers_[end] + kLeastFramesBetweenRings &&
          (nearest == shared_.rings.end() || nearness(**ring) > nearness(**nearest)))
        nearest = ring;
    }
    if (nearest != shared_.rings.end()) return nearest;
    // Other threads may yet ask for the earlier frames, which the decoder passes anyway.
    if (run_.threads > 1) place = std::ranges::lower_bound(numbers_, key_frame) - numbers_.begin();
    return shared_.rings.insert(shared_.rings.begin(), std::make_shared<Ring>(Ring{key_, place}));
  }

  // The threads that fall to each of the rings that calls are using.
  int ThreadsOfRing() const {
    std::set<const Ring*> used;
    for (const Call* call : shared_.calls) used.insert(call->ring_.get());
    used.erase(nullptr);
    return std::clamp(run_.threads / std::max(run_.runs, static_cast<int>(used.size())), 1,
                      kMostThreadsOfRing);
  }

  int64_t Capacity() const {
    const int64_t bytes = run_.threads > 1 ? kBytesForEachThread * ThreadsOfRing() : 0;
    return run_.frames->span + std::max(kFramesAtOnce, bytes / BytesOfFrame(*video_.file));
  }

  // How far the ring may go now. It stops where another ring's frames begin.
  int64_t EndOfNextFrames(const Ring& ring) const {
    int64_t end = std::min(
        {ring.end() + kFramesAtOnce, FirstAwaitedIn(ring) + Capacity(), *pending_.rbegin() + 1});
    for (const auto& other : shared_.rings) {
      if (other->key == key_ && other->first > ring.end()) end = std::min(end, other->first);
    }
    return end;
  }

  // Decodes up to `end` without the lock. A ring that meets an error is given up.
  absl::Status Advance(Ring& ring, int64_t end, std::unique_lock<std::mutex>& lock) {
    const std::span wanted = std::span(numbers_).subspan(ring.end(), end - ring.end());
    const int threads = std::max(video_.threads, ThreadsOfRing());
    std::vector<Frame> frames(wanted.size());
    ring.is_decoding = true;
    lock.unlock();
    const absl::Status status = Guarded([&] { return Decode(ring, wanted, threads, frames); });
    if (end == std::ssize(numbers_)) ring.session.reset();
    lock.lock();
    ring.is_decoding = false;
    shared_.changed.notify_all();
    if (!status.ok()) {
      shared_.rings.remove(ring_);
      return status;
    }
    ring.kept.insert(ring.kept.end(), frames.begin(), frames.end());
    const int64_t first_kept = std::min(FirstAwaitedIn(ring), ring.end() - Capacity());
    for (; ring.first < first_kept; ++ring.first) ring.kept.pop_front();
    return absl::OkStatus();
  }

  absl::Status Decode(Ring& ring, std::span<const int64_t> wanted, int threads,
                      std::vector<Frame>& frames) {
    if (!ring.session) {
      ring.session = std::make_unique<DecodeSession>(video_.source, video_.file, nullptr, threads,
                                                     video_.skip_unwanted);
    }
    const auto keep = [&](int64_t number, const AVFrame& pixels) {
      frames[std::ranges::lower_bound(wanted, number) - wanted.begin()] = SharedFrame(pixels);
      return absl::OkStatus();
    };
    const int64_t packets_before = ring.session->packets_decoded();
    const absl::Status status = ring.session->Decode(wanted, /*sequential=*/true, keep).status();
    packets_ += ring.session->packets_decoded() - packets_before;
    return status;
  }

  Shared& shared_;
  const ClipRun& run_;
  const Video& video_;
  const std::vector<int64_t>& numbers_;
  const Key key_;
  const std::thread::id thread_ = std::this_thread::get_id();
  bool must_not_wait_ = false;
  std::set<int64_t> pending_;
  std::shared_ptr<Ring> ring_;               // The one that it used last.
  std::list<std::shared_ptr<Ring>> closed_;  // They are let go after the lock.
  int64_t packets_ = 0;
};

FrameRings::FrameRings() = default;
FrameRings::~FrameRings() = default;

absl::StatusOr<std::vector<int64_t>> FrameRings::Serve(const ClipRun& run, const Video& video,
                                                       std::span<const int64_t> frames,
                                                       const DecodeSession::Sink& sink,
                                                       int64_t& packets) const {
  const std::vector<int64_t>& numbers = run.frames->numbers;
  if (run.frames->span * BytesOfFrame(*video.file) > kMostBytesOfSpan ||
      numbers.back() >= std::ssize(video.file->index.frames))
    return std::vector(frames.begin(), frames.end());
  std::vector<int64_t> left;
  std::set<int64_t> places;
  for (const int64_t frame : frames) {
    const auto found = std::ranges::lower_bound(numbers, frame);
    if (found == numbers.end() || *found != frame) {
      left.push_back(frame);
    } else {
      places.insert(found - numbers.begin());
    }
  }
  // PerProcess's own lock cannot be waited on, so Shared has another.
  Shared& shared = *shared_.Lock();
  Call call(shared, run, video, std::move(places));
  while (true) {
    FF_ASSIGN_OR_RETURN(const auto next, call.Next());
    if (!next) break;
    const auto& [place, pixels] = *next;
    if (pixels) {
      FF_RETURN_IF_ERROR(sink(numbers[place], *pixels));
    } else {
      left.push_back(numbers[place]);
    }
  }
  for (const int64_t place : call.pending()) left.push_back(numbers[place]);
  std::ranges::sort(left);
  packets += call.packets();
  return left;
}

}  // namespace framefeed::internal

#include "framefeed/decode/internal/index/frame_times.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <span>
#include <vector>

namespace framefeed::internal {
namespace {

using Frame = VideoIndex::Frame;
using Frames = std::span<Frame>;

constexpr int64_t kNoTime = std::numeric_limits<int64_t>::min();
// Values beyond these are damage. The bounds also keep sums from overflowing.
constexpr int64_t kLongestDuration = int64_t{1} << 36;
constexpr int64_t kLatestTimestamp = int64_t{1} << 60;
constexpr int64_t kLongestVideo = int64_t{1} << 50;
// A clock with fewer units to a frame is divided by as many, to make room for repeated timestamps.
constexpr int kFineUnits = 1024;

bool IsTimed(const Frame& frame) {
  return frame.time > -kLatestTimestamp && frame.time < kLatestTimestamp;
}

bool HasDuration(const Frame& frame) {
  return frame.duration > 0 && frame.duration < kLongestDuration;
}

// Whether a stated duration is the distance to the next frame, but for rounding.
bool Fits(int64_t duration, int64_t step, int64_t unit) {
  const bool rounded = IsRoundedClock(static_cast<double>(step) / static_cast<double>(unit));
  return std::abs(duration - step) <= (rounded ? unit : 0);
}

// Gives each frame the duration to expect of it: its own if most frames' own are true, and else the
// usual distance between frames, which it returns.
int64_t ExpectDurations(Frames frames, int64_t nominal_duration) {
  std::vector<int64_t> steps;
  steps.reserve(frames.size());
  size_t true_durations = 0;
  for (size_t i = 0; i + 1 < frames.size(); ++i) {
    if (!IsTimed(frames[i]) || !IsTimed(frames[i + 1])) continue;
    const int64_t step = frames[i + 1].time - frames[i].time;
    if (step <= 0) continue;
    steps.push_back(step);
    if (HasDuration(frames[i]) && Fits(frames[i].duration, step, 1)) ++true_durations;
  }
  int64_t usual = HasDuration(frames[0]) ? frames[0].duration : nominal_duration;
  if (!steps.empty()) {
    const auto median = steps.begin() + (std::ssize(steps) - 1) / 2;
    std::ranges::nth_element(steps, median);
    usual = *median;
  }
  usual = std::clamp<int64_t>(usual, 1, kLongestDuration);
  const bool believed = 2 * true_durations >= steps.size();
  for (Frame& frame : frames) {
    if (!believed || !HasDuration(frame)) frame.duration = usual;
  }
  return usual;
}

// Counts times from the first frame, and returns that frame's timestamp.
int64_t CountFromFirst(Frames frames, int64_t usual_step) {
  const auto first_timed = std::ranges::find_if(frames, IsTimed);
  const int64_t origin = first_timed == frames.end()
                             ? 0
                             : first_timed->time - (first_timed - frames.begin()) * usual_step;
  for (Frame& frame : frames) {
    const bool usable = IsTimed(frame) && std::abs(frame.time - origin) < kLongestVideo;
    frame.time = usable ? frame.time - origin : kNoTime;
  }
  frames[0].time = 0;
  return origin;
}

// Lets each frame after the first follow the one before, but by at most `longest`.
void Follow(Frames frames, int64_t longest = kLongestDuration) {
  for (size_t i = 1; i < frames.size(); ++i)
    frames[i].time = frames[i - 1].time + std::min(frames[i - 1].duration, longest);
}

void MakeIncreasing(Frames frames) {
  int64_t settled = 0;  // The last frame whose time is final.
  int64_t shift = 0;    // From the file's clock to ours, once the file's has started anew.
  const auto time_of = [&](int64_t i) {
    const bool timed = i < std::ssize(frames) && frames[i].time != kNoTime;
    return timed && shift < kLatestTimestamp ? frames[i].time + shift : kNoTime;
  };
  for (int64_t i = 1; i < std::ssize(frames); ++i) {
    const int64_t last = frames[settled].time;
    const int64_t time = time_of(i);
    const int64_t next = time_of(i + 1);
    const int64_t steps = i - settled;
    if (time == kNoTime) continue;
    if (time >= last + steps) {
      const bool runs_ahead_alone = last < next && next < time;
      if (runs_ahead_alone) continue;
      Follow(frames.subspan(settled, steps), (time - last) / steps);
      frames[i].time = time;
    } else {
      const bool only_jitters = time >= last - 2 * frames[settled].duration || next > last;
      if (only_jitters) continue;
      Follow(frames.subspan(settled, steps + 1));
      shift += frames[i].time - time;
    }
    settled = i;
  }
  Follow(frames.subspan(settled));
}

}  // namespace

void SettleTimes(Frames frames, int64_t nominal_duration, VideoIndex& index) {
  const int64_t usual_step = ExpectDurations(frames, nominal_duration);
  index.origin += CountFromFirst(frames, usual_step);
  if (std::ranges::adjacent_find(frames, std::greater_equal(), &Frame::time) != frames.end()) {
    index.time_scale = usual_step < kFineUnits ? kFineUnits : 1;
    for (Frame& frame : frames) {
      if (frame.time != kNoTime) frame.time *= index.time_scale;
      frame.duration = std::min(frame.duration * index.time_scale, kLongestDuration);
    }
    MakeIncreasing(frames);
  }
  for (size_t i = 0; i + 1 < frames.size(); ++i) {
    const int64_t step = frames[i + 1].time - frames[i].time;
    if (!Fits(frames[i].duration, step, index.time_scale)) frames[i].duration = step;
  }
}

}  // namespace framefeed::internal

#include "framefeed/decode/clip_runs.h"

#include <algorithm>
#include <map>
#include <utility>

#include "framefeed/decode/internal/video/frame_rings.h"

namespace framefeed::internal {
namespace {

// A run ends at each multiple of this, and has at most so many frames, so that finding it is quick.
constexpr int64_t kMostClips = 4096;
constexpr int64_t kMostFrames = 1 << 22;

using Frames = ClipRun::Frames;

// It has no frames if there are too many.
std::shared_ptr<const Frames> FramesOf(const ClipRuns::Clips& clips, int64_t first, int64_t end) {
  const auto frames = std::make_shared<Frames>();
  std::vector<int64_t>& numbers = frames->numbers;
  std::vector<FrameRange> ranges;
  for (int64_t clip = first; clip < end; ++clip) {
    const std::vector<int64_t> own = clips.frames_of(clip);
    if (own.empty()) continue;
    if (std::ssize(numbers) + std::ssize(own) > kMostFrames) return std::make_shared<Frames>();
    ranges.push_back({std::ranges::min(own), std::ranges::max(own)});
    numbers.insert(numbers.end(), own.begin(), own.end());
  }
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  numbers.shrink_to_fit();
  // A clip may start before the end of any earlier one, and not only of its predecessor.
  int64_t reached = 0;
  for (const FrameRange& range : ranges) {
    reached = std::max(reached, range.last);
    frames->span = std::max(frames->span, std::ranges::upper_bound(numbers, reached) -
                                              std::ranges::lower_bound(numbers, range.first));
  }
  return frames;
}

}  // namespace

struct ClipRuns::Known {
  struct Run {
    int64_t first = 0;
    std::weak_ptr<const Frames> frames;  // Readers and rings own them.
  };

  std::map<int64_t, Run> by_end;
  std::shared_ptr<const Frames> latest;  // It stays known even if no ring takes it.
};

ClipRuns::ClipRuns() : rings_(std::make_shared<FrameRings>()) {}
ClipRuns::~ClipRuns() = default;

void ClipRuns::Join(const VideoReader& video, int64_t clip, const Clips& clips) const {
  const auto find = [&](const Known& known) {
    const auto run = known.by_end.upper_bound(clip);
    return run != known.by_end.end() && run->second.first <= clip ? run->second.frames.lock()
                                                                  : nullptr;
  };
  std::shared_ptr<const Frames> frames = find(*known_.Lock());
  if (!frames) {
    int64_t first = clip;
    int64_t end = clip + 1;
    while (first % kMostClips != 0 && clips.continues(first)) --first;
    while (end % kMostClips != 0 && end < clips.count && clips.continues(end)) ++end;
    if (end - first == 1) return;
    std::shared_ptr<const Frames> found = FramesOf(clips, first, end);
    const auto known = known_.Lock();
    // Another thread may have found the run meanwhile, and rings tell runs apart by their address.
    frames = find(*known);
    if (!frames) {
      std::erase_if(known->by_end, [](const auto& run) { return run.second.frames.expired(); });
      known->latest = frames = std::move(found);
      known->by_end[end] = {first, frames};
    }
  }
  if (frames->numbers.empty()) return;
  video.ReadAsPartOf(
      std::make_shared<ClipRun>(ClipRun{rings_, std::move(frames), clips.threads, clips.runs}));
}

}  // namespace framefeed::internal

#include "framefeed/tools/command/pack/cuts.h"

#include <algorithm>
#include <cmath>

#include "framefeed/core/status.h"

namespace framefeed::command {

namespace {

// Whether a rate is constant only to within the rounding of its container's clock.
bool HasRoundedTimes(const FrameSource& video, FrameRange frames) {
  if (!video.has_constant_rate()) return false;
  const double origin = video.Timestamp(frames.first)->start;
  for (int64_t frame = frames.first; frame <= frames.last; ++frame) {
    const double even_end = static_cast<double>(frame - frames.first + 1) / video.fps();
    if (std::abs(video.Timestamp(frame)->end - origin - even_end) > 1e-8) return true;
  }
  return false;
}

}  // namespace

std::vector<FrameRange> Joined(std::vector<FrameRange> wanted) {
  std::ranges::sort(wanted, {}, &FrameRange::first);
  std::vector<FrameRange> joined;
  for (const FrameRange range : wanted) {
    if (joined.empty() || range.first > joined.back().last + 1) joined.push_back(range);
    joined.back().last = std::max(joined.back().last, range.last);
  }
  return joined;
}

Cut CutOf(const FrameSource& video, FrameRange frames, double sound_after) {
  Cut cut = {.evens_times = HasRoundedTimes(video, frames), .sound_after = sound_after};
  if (frames.first > 0 || frames.last + 1 < video.size()) cut.frames = frames;
  return cut;
}

absl::StatusOr<RowStretch> StretchAfter(const Cut& cut, const FrameSource& source, TimeSpan time,
                                        const FrameSource& packed) {
  const FrameRange held = cut.frames.value_or(FrameRange{0, source.size() - 1});
  if (packed.size() != held.last - held.first + 1)
    return Unavailable(source.name(), ": it changed while it was being read");
  FF_ASSIGN_OR_RETURN(const FrameRange wanted, source.FramesBetween(time.start, time.end));
  const int64_t first = wanted.first - held.first;
  const int64_t last = wanted.last - held.first;
  const double origin = source.Timestamp(held.first)->start;
  // A time within a frame is kept if it can be, as it counts where the rate varies. But readers
  // forgive a rounded time by its digits, so a shifted one may fall on a neighbour. The frame's own
  // edge then takes its place.
  double start = std::max(time.start - origin, 0.0);
  if (packed.IndexAt(start).value_or(-1) != first) start = packed.Timestamp(first)->start;
  // A cut's row always has an end, so that the source's num_frames is not taken for its length.
  double end = cut.frames ? std::min(time.end - origin, packed.duration()) : time.end;
  const auto shows_wanted = [&] {
    const absl::StatusOr<FrameRange> shown = packed.FramesBetween(start, end);
    return start < end && shown.ok() && shown->first == first && shown->last == last;
  };
  if (!shows_wanted()) end = packed.Timestamp(last)->end;
  if (shows_wanted()) return RowStretch{start, end};
  return DataLoss(source.name(), ": no times select frames ", wanted.first, " to ", wanted.last,
                  " after packing, as they lie too close together");
}

}  // namespace framefeed::command

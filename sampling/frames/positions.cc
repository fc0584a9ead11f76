#include "framefeed/sampling/frames/positions.h"

#include <algorithm>
#include <cmath>

namespace framefeed::internal {

std::vector<float> Linspace(float first, float last, int count) {
  if (count == 1) return {first};
  const float step = (last - first) / static_cast<float>(count - 1);
  std::vector<float> values(count);
  for (int i = 0; i < count; ++i) {
    values[i] = i < count / 2 ? std::fma(step, static_cast<float>(i), first)
                              : std::fma(-step, static_cast<float>(count - 1 - i), last);
  }
  return values;
}

std::vector<int64_t> SpreadFrames(double first, double last, int count, int64_t frames) {
  std::vector<int64_t> picked;
  for (const double x : Linspace(static_cast<float>(first), static_cast<float>(last), count)) {
    picked.push_back(static_cast<int64_t>(std::clamp(x, 0.0, static_cast<double>(frames - 1))));
  }
  return picked;
}

std::vector<int64_t> SpreadOverTime(double first, double last, int count,
                                    const VideoExtent& video) {
  if (video.times == nullptr) return SpreadFrames(first, last, count, video.frames);
  std::vector<int64_t> picked;
  for (const double x : Linspace(static_cast<float>(first), static_cast<float>(last), count))
    picked.push_back(video.times->FrameAt(x / video.fps));
  return picked;
}

std::vector<int64_t> SpreadOverSeconds(double start, double end, int count,
                                       const VideoExtent& video) {
  double first = std::floor(Snap(start * video.fps));
  double last = std::min(static_cast<double>(video.frames), std::ceil(Snap(end * video.fps))) - 1;
  if (video.times != nullptr) {
    first = static_cast<double>(video.times->FrameAt(start));
    last = static_cast<double>(video.times->LastFrameBefore(end));
  }
  return SpreadFrames(first, std::max(first, last), count, video.frames);
}

double Snap(double x) { return std::abs(x - std::round(x)) <= 1e-6 ? std::round(x) : x; }

double EvenStart(double slack, int clip, int num_clips) {
  return num_clips == 1 ? slack / 2 : slack * clip / (num_clips - 1);
}

}  // namespace framefeed::internal

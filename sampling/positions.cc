#include "framefeed/sampling/positions.h"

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

std::vector<int64_t> SpreadOverSeconds(double start, double end, int count, int64_t frames,
                                       double fps) {
  const double first = std::floor(Snap(start * fps));
  const double past = std::min(static_cast<double>(frames), std::ceil(Snap(end * fps)));
  return SpreadFrames(first, std::max(first, past - 1), count, frames);
}

double Snap(double x) { return std::abs(x - std::round(x)) <= 1e-6 ? std::round(x) : x; }

double EvenStart(double slack, int clip, int num_clips) {
  return num_clips == 1 ? slack / 2 : slack * clip / (num_clips - 1);
}

}  // namespace framefeed::internal

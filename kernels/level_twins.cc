#include "framefeed/kernels/level_twins.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace framefeed::kernels {
namespace {

uint8_t RoundedDown(double level) { return static_cast<uint8_t>(std::clamp(level, 0.0, 255.0)); }

// Sets each pixel to `level_at(channel, y, x)`, rounded down.
template <typename LevelAt>
void Paint(const LevelPlanes& frame, const LevelAt& level_at) {
  for (int c = 0; c < frame.channels; ++c) {
    for (int y = 0; y < frame.size.height; ++y) {
      for (int x = 0; x < frame.size.width; ++x)
        frame.Row(c, y)[x] = RoundedDown(level_at(c, y, x));
    }
  }
}

double WeightAt(double distance, Warp::Taps taps) {
  const double d = std::abs(distance);
  if (taps == Warp::Taps::kTwo) return std::max(1 - d, 0.0);
  if (d < 1) return d * d * d - 2 * d * d + 1;
  return d < 2 ? -d * d * d + 5 * d * d - 8 * d + 4 : 0;
}

}  // namespace

void LookUpScalar(const LevelTable& table, std::span<uint8_t> levels) {
  for (uint8_t& level : levels) level = table[level];
}

LevelSummary SummarizeScalar(std::span<const uint8_t> levels) {
  const auto [least, most] = std::ranges::minmax(levels);
  return {least, most, std::accumulate(levels.begin(), levels.end(), int64_t{0})};
}

void MixChannelsScalar(const ColorMatrix& matrix, const LevelPlanes& frame) {
  for (int64_t i = 0; i < frame.area(); ++i) {
    const auto level = [&](int c) -> double { return frame.Channel(c)[i]; };
    const double rgb[] = {level(0), level(1), level(2)};
    for (int c = 0; c < 3; ++c) {
      frame.Channel(c)[i] = RoundedDown(
          std::inner_product(rgb, rgb + 3, matrix.gain[c].begin(), double{matrix.offset[c]}));
    }
  }
}

void BlurScalar(const BlurWeights& weights, const LevelPlanes& from, const LevelPlanes& to) {
  const int rows = static_cast<int>(weights.down.size()) - 1;
  const int columns = static_cast<int>(weights.across.size()) - 1;
  Paint(to, [&](int c, int y, int x) {
    double sum = 0;
    double total = 0;
    for (int down = -rows; down <= rows; ++down) {
      const uint8_t* const row =
          from.Row(c, static_cast<int>(Mirrored(y + down, from.size.height)));
      for (int across = -columns; across <= columns; ++across) {
        const double weight = weights.down[std::abs(down)] * weights.across[std::abs(across)];
        sum += weight * row[Mirrored(x + across, from.size.width)];
        total += weight;
      }
    }
    return sum / total + 0.5;
  });
}

void SharpenScalar(double factor, const LevelPlanes& from, const LevelPlanes& to) {
  Paint(to, [&](int c, int y, int x) {
    const double level = from.Row(c, y)[x];
    if (std::min(x, y) == 0 || y == from.size.height - 1 || x == from.size.width - 1) return level;
    double sum = 4 * level;
    for (int row = y - 1; row <= y + 1; ++row) {
      for (int column = x - 1; column <= x + 1; ++column) sum += from.Row(c, row)[column];
    }
    const double smooth = std::round(sum / 13);
    return smooth + factor * (level - smooth);
  });
}

void WarpScalar(const Warp& warp, const LevelPlanes& from, const LevelPlanes& to) {
  const Size size = from.size;
  Paint(to, [&](int c, int y, int x) -> double {
    const auto [across, down] = Homography{warp.to_source, warp.divisor}.Apply(x + 0.5, y + 0.5);
    const bool is_inside = across >= 0 && down >= 0 && across < size.width && down < size.height;
    if (!is_inside) return warp.fill[c];
    const auto nearest_x = static_cast<int>(across);
    const auto nearest_y = static_cast<int>(down);
    if (warp.taps == Warp::Taps::kOne) return from.Row(c, nearest_y)[nearest_x];
    double sum = 0.5;
    for (int row = nearest_y - 2; row <= nearest_y + 2; ++row) {
      for (int column = nearest_x - 2; column <= nearest_x + 2; ++column) {
        sum +=
            WeightAt(row + 0.5 - down, warp.taps) * WeightAt(column + 0.5 - across, warp.taps) *
            from.Row(c, std::clamp(row, 0, size.height - 1))[std::clamp(column, 0, size.width - 1)];
      }
    }
    return sum;
  });
}

void CrossFadeScalar(double share, std::span<float> first, std::span<float> second) {
  for (size_t i = 0; i < first.size(); ++i) {
    const double a = first[i];
    const double b = second[i];
    first[i] = static_cast<float>((1 - share) * a + share * b);
    second[i] = static_cast<float>((1 - share) * b + share * a);
  }
}

}  // namespace framefeed::kernels

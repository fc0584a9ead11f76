#include "framefeed/transforms/color/operations.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "framefeed/core/data/rect_checks.h"
#include "framefeed/kernels/color_mix.h"
#include "framefeed/kernels/filters.h"

namespace framefeed::color {

namespace {

using internal::Overlap;
using internal::Whole;
using internal::WorkFrame;
using kernels::LevelTable;

constexpr ChannelValues kGreyWeights = {0.299F, 0.587F, 0.114F};

// Its entries are clamped, and rounded down.
template <typename Function>
LevelTable TableOf(const Function& function) {
  LevelTable table;
  for (int level = 0; level < 256; ++level)
    table[level] = static_cast<uint8_t>(std::clamp<double>(function(level), 0, 255));
  return table;
}

// Pillow blends in single precision, which decides where a level is rounded down.
LevelTable BlendWith(int other, double factor) {
  return TableOf([&](int level) {
    return static_cast<float>(other) +
           static_cast<float>(factor) * static_cast<float>(level - other);
  });
}

FrameOperation Mapping(const LevelTable& table) {
  return {[table](WorkFrame& frame) {
    for (int c = 0; c < frame.channels(); ++c) frame.Map(c, table);
  }};
}

Rect Everything(const Rect&, Size size) { return Whole(size); }

auto Within(int reach) {
  return [reach](const Rect& wanted, Size size) {
    return Overlap(Whole(size), {wanted.top - reach, wanted.left - reach, wanted.height + 2 * reach,
                                 wanted.width + 2 * reach});
  };
}

// Maps each channel by a table that is made from all its levels.
FrameOperation MappingByStatistics(LevelTable (*table_for)(std::span<const uint8_t>)) {
  const auto run = [table_for](WorkFrame& frame) {
    const kernels::LevelPlanes pixels = frame.Pixels();
    for (int c = 0; c < frame.channels(); ++c) frame.Map(c, table_for(pixels.Channel(c)));
  };
  return {run, Everything};
}

LevelTable Stretching(std::span<const uint8_t> levels) {
  const kernels::LevelSummary summary = kernels::Summarize(levels);
  if (summary.least == summary.most) return TableOf(std::identity());
  const double scale = 255.0 / (summary.most - summary.least);
  return TableOf([&](int level) { return level * scale - summary.least * scale; });
}

LevelTable Flattening(std::span<const uint8_t> levels) {
  const std::array<int64_t, 256> counts = kernels::Histogram(levels);
  const int64_t brightest =
      *std::find_if(counts.rbegin(), counts.rend(), [](int64_t count) { return count > 0; });
  const int64_t per_level = (std::ssize(levels) - brightest) / 255;
  if (per_level == 0) return TableOf(std::identity());
  std::array<int64_t, 256> darker;
  std::exclusive_scan(counts.begin(), counts.end(), darker.begin(), int64_t{0});
  return TableOf(
      [&](int level) { return static_cast<int>((darker[level] + per_level / 2) / per_level); });
}

FrameOperation Mixing(const kernels::ColorMatrix& matrix) {
  return {[matrix](WorkFrame& frame) {
    if (frame.channels() == 3) kernels::MixChannels(matrix, frame.Pixels(), frame.wanted());
  }};
}

std::vector<double> GaussianWeights(double sigma, int radius) {
  // Lighter taps would together move no level by a tenth.
  constexpr double kLightest = 2e-4;
  std::vector<double> weights = {1};
  for (int distance = 1; distance <= radius; ++distance) {
    const double weight = std::exp(-distance * distance / (2 * sigma * sigma));
    if (weight >= kLightest) weights.push_back(weight);
  }
  return weights;
}

}  // namespace

FrameOperation Invert() {
  return Mapping(TableOf([](int level) { return 255 - level; }));
}

FrameOperation Posterize(int bits) {
  return Mapping(TableOf([&](int level) { return level & (0xff00 >> bits); }));
}

FrameOperation Solarize(double threshold) {
  return Mapping(TableOf([&](int level) { return level < threshold ? level : 255 - level; }));
}

FrameOperation SolarizeAdd(int addition, int threshold) {
  return Mapping(TableOf([&](int level) { return level < threshold ? level + addition : level; }));
}

FrameOperation Autocontrast() { return MappingByStatistics(Stretching); }

FrameOperation Equalize() { return MappingByStatistics(Flattening); }

FrameOperation Brightness(double factor) { return Mapping(BlendWith(0, factor)); }

FrameOperation Contrast(double factor) {
  const auto run = [factor](WorkFrame& frame) {
    const kernels::LevelPlanes pixels = frame.Pixels();
    double total = 0;
    for (int c = 0; c < frame.channels(); ++c) {
      const double weight = frame.channels() == 3 ? kGreyWeights[c] : 1;
      total += weight * static_cast<double>(kernels::Summarize(pixels.Channel(c)).sum);
    }
    const auto mean = static_cast<int>(std::lround(total / static_cast<double>(pixels.area())));
    const LevelTable table = BlendWith(mean, factor);
    for (int c = 0; c < frame.channels(); ++c) frame.Map(c, table);
  };
  return {run, Everything};
}

FrameOperation Saturation(double factor) {
  // The kernel rounds down, and a grey pixel must not fall a level through a float's error.
  constexpr float kNudge = 0.01F;
  const auto kept = static_cast<float>(factor);
  kernels::ColorMatrix matrix = {.offset = {kNudge, kNudge, kNudge}};
  for (int c = 0; c < 3; ++c) {
    for (int k = 0; k < 3; ++k)
      matrix.gain[c][k] = (1 - kept) * kGreyWeights[k] + (k == c ? kept : 0);
  }
  return Mixing(matrix);
}

FrameOperation Sharpness(double factor) {
  const auto run = [factor](WorkFrame& frame) {
    const auto [from, to] = frame.Turn();
    kernels::Sharpen(factor, from, to, frame.wanted());
  };
  return {run, Within(1)};
}

FrameOperation Hue(double turn) {
  return {[turn](WorkFrame& frame) {
    if (frame.channels() == 3) kernels::TurnHue(turn, frame.Pixels(), frame.wanted());
  }};
}

FrameOperation Grey() {
  return Mixing({.gain = {kGreyWeights, kGreyWeights, kGreyWeights}, .offset = {0.5F, 0.5F, 0.5F}});
}

FrameOperation PermuteChannels(std::array<int, 3> order) {
  return {[order](WorkFrame& frame) {
    if (frame.channels() != 3) return;
    const auto [from, to] = frame.Turn();
    for (int c = 0; c < 3; ++c)
      std::ranges::copy(from.Rows(order[c], frame.wanted()), to.Row(c, frame.wanted().top));
  }};
}

FrameOperation Gaussian(double sigma, int radius_x, int radius_y) {
  const kernels::BlurWeights weights = {GaussianWeights(sigma, radius_x),
                                        GaussianWeights(sigma, radius_y)};
  const auto run = [weights](WorkFrame& frame) {
    const auto [from, to] = frame.Turn();
    kernels::Blur(weights, from, to, frame.wanted());
  };
  return {run, Within(static_cast<int>(std::max(weights.across.size(), weights.down.size())) - 1)};
}

}  // namespace framefeed::color

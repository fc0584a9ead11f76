#include "framefeed/kernels/taps.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace framefeed::kernels {
namespace {

struct Tap {
  int index;
  double weight;
};

// The recipe along one upright axis.
struct Axis {
  int extent;
  bool mirrored;  // Against the stored picture.
  int source_start;
  int source_length;
  int resized;
  int window_start;
  int window_length;
  bool flip;
};

double Keys(double x, double a) {
  x = std::abs(x);
  if (x < 1) return ((a + 2) * x - (a + 3)) * x * x + 1;
  return x < 2 ? (((x - 5) * x + 8) * x - 4) * a : 0;
}

void AddLinear(double position, int length, double weight, std::vector<Tap>& taps) {
  position = std::clamp<double>(position, 0, length - 1);
  const int below = static_cast<int>(position);
  taps.push_back({below, weight * (below + 1 - position)});
  if (position > below) taps.push_back({below + 1, weight * (position - below)});
}

// The input that each output copies. The libraries differ in rounding, so each is followed exactly.
std::vector<int> NearestInputs(Filter filter, int from, int to) {
  std::vector<int> inputs(to);
  const double ratio = static_cast<double>(from) / to;
  double centre = ratio / 2;
  for (int d = 0; d < to; ++d, centre += ratio) {
    double position = centre;
    if (filter == Filter::kNearestOpenCv) position = d * (1 / (static_cast<double>(to) / from));
    if (filter == Filter::kNearest)
      position = static_cast<float>(d) * (static_cast<float>(from) / static_cast<float>(to));
    inputs[d] = std::min(static_cast<int>(position), from - 1);
  }
  return inputs;
}

// The taps of output `d` when `from` samples become `to`. Requires that `taps` is empty.
void AddFilter(Filter filter, int from, int to, int d, std::vector<Tap>& taps) {
  const double ratio = static_cast<double>(from) / to;
  const double centre = (d + 0.5) * ratio;
  if (from == to) {
    taps.push_back({d, 1});
  } else if (filter == Filter::kLinear) {
    AddLinear(centre - 0.5, from, 1, taps);
  } else if (filter == Filter::kCubic) {
    const int below = static_cast<int>(std::floor(centre - 0.5));
    for (int j = below - 1; j <= below + 2; ++j) {
      taps.push_back({std::clamp(j, 0, from - 1), Keys(j + 0.5 - centre, -0.75)});
    }
  } else {
    const bool cubic = filter == Filter::kAntialiasCubic;
    const double widening = std::max(ratio, 1.0);
    const double reach = (cubic ? 2 : 1) * widening;
    const int end = std::min(static_cast<int>(std::floor(centre + reach + 0.5)), from);
    const int first = std::max(static_cast<int>(std::floor(centre - reach + 0.5)), 0);
    taps.resize(end - first);
    double total = 0;
    for (int j = first; j < end; ++j) {
      const double x = (j + 0.5 - centre) / widening;
      const double weight = cubic ? Keys(x, -0.5) : std::max(1 - std::abs(x), 0.0);
      taps[j - first] = {j, weight};
      total += weight;
    }
    for (Tap& tap : taps) tap.weight /= total;
  }
}

Taps AxisTaps(const Axis& axis, Filter filter, const ChromaAxis& chroma) {
  Taps taps;
  std::vector<float> packed;
  std::vector<Tap> pixels;
  std::vector<Tap> samples;
  const std::vector<int> nearest = IsNearest(filter)
                                       ? NearestInputs(filter, axis.source_length, axis.resized)
                                       : std::vector<int>();
  const bool subsampled = chroma != ChromaAxis{};
  taps.first.reserve(axis.window_length);
  taps.count.reserve(axis.window_length);
  packed.reserve(size_t{4} * axis.window_length);
  for (int i = 0; i < axis.window_length; ++i) {
    pixels.clear();
    samples.clear();
    const int d = axis.window_start + (axis.flip ? axis.window_length - 1 - i : i);
    if (nearest.empty()) {
      AddFilter(filter, axis.source_length, axis.resized, d, pixels);
    } else {
      pixels.push_back({nearest[d], 1});
    }
    for (Tap& pixel : pixels) {
      const int upright = axis.source_start + pixel.index;
      pixel.index = axis.mirrored ? axis.extent - 1 - upright : upright;
      if (!subsampled) continue;
      AddLinear((pixel.index - double{chroma.origin}) / (1 << chroma.shift),
                chroma.SampleCount(axis.extent), pixel.weight, samples);
    }
    if (!subsampled) samples.swap(pixels);
    const auto [lowest, highest] = std::ranges::minmax(samples, {}, &Tap::index);
    taps.first.push_back(lowest.index);
    taps.count.push_back(highest.index - lowest.index + 1);
    taps.max_count = std::max(taps.max_count, taps.count.back());
    const size_t start = packed.size();
    packed.resize(start + taps.count.back());
    for (const Tap& sample : samples) {
      packed[start + (sample.index - lowest.index)] += static_cast<float>(sample.weight);
    }
  }
  taps.weights.resize(taps.first.size() * taps.max_count);
  const float* next = packed.data();
  for (size_t i = 0; i < taps.first.size(); ++i) {
    std::copy_n(next, taps.count[i], &taps.weights[i * taps.max_count]);
    next += taps.count[i];
  }
  return taps;
}

}  // namespace

PlaneTaps MakeTaps(const ImageFormat& format, const PixelRecipe& recipe, bool chroma) {
  const Orientation& orientation = format.orientation;
  const Size upright = orientation.Apply(format.size);
  Axis x = {upright.width,        orientation.mirror_x, recipe.source.left,  recipe.source.width,
            recipe.resized.width, recipe.window.left,   recipe.window.width, recipe.flip};
  Axis y = {upright.height,        orientation.mirror_y, recipe.source.top,    recipe.source.height,
            recipe.resized.height, recipe.window.top,    recipe.window.height, false};
  if (orientation.transpose) std::swap(x, y);
  return {AxisTaps(x, recipe.filter, chroma ? format.chroma_x : ChromaAxis{}),
          AxisTaps(y, recipe.filter, chroma ? format.chroma_y : ChromaAxis{})};
}

}  // namespace framefeed::kernels

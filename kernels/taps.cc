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
  // Of a reduced picture: the stored pixels for each of the recipe's, and how many there are.
  double scale = 1;
  int stored_extent = extent;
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

// One output among `inputs` samples. Both numbers are in samples, and count from the first's edge.
struct Footprint {
  double centre;
  double ratio;  // From one output to the next.
  int inputs;
};

template <typename Weight>
void AddWindow(const Footprint& at, double radius, double widening, Weight weight_at,
               std::vector<Tap>& taps) {
  const double reach = radius * widening;
  const int end = std::min(static_cast<int>(std::floor(at.centre + reach + 0.5)), at.inputs);
  const int first = std::max(static_cast<int>(std::floor(at.centre - reach + 0.5)), 0);
  taps.resize(end - first);
  double total = 0;
  for (int j = first; j < end; ++j) {
    taps[j - first] = {j, weight_at((j + 0.5 - at.centre) / widening)};
    total += taps[j - first].weight;
  }
  for (Tap& tap : taps) tap.weight /= total;
}

double Triangle(double x) { return std::max(1 - std::abs(x), 0.0); }

// Requires that `taps` is empty, as do the next three.
void AddFilter(Filter filter, const Footprint& at, std::vector<Tap>& taps) {
  if (filter == Filter::kLinear) {
    AddLinear(at.centre - 0.5, at.inputs, 1, taps);
  } else if (filter == Filter::kCubic) {
    const int below = static_cast<int>(std::floor(at.centre - 0.5));
    for (int j = below - 1; j <= below + 2; ++j) {
      taps.push_back({std::clamp(j, 0, at.inputs - 1), Keys(j + 0.5 - at.centre, -0.75)});
    }
  } else if (filter == Filter::kAntialiasCubic) {
    AddWindow(at, 2, std::max(at.ratio, 1.0), [](double x) { return Keys(x, -0.5); }, taps);
  } else {
    AddWindow(at, 1, std::max(at.ratio, 1.0), Triangle, taps);
  }
}

// kAntialiasLinear for samples that a triangle has blurred already. The variances of filters add
// up, so this one has only what is still missing. A triangle cannot have less than at its own
// width, so below that it is blended with a cubic, whose variance is 0.
void AddRestOfTriangle(const Footprint& at, std::vector<Tap>& taps) {
  const double missing = std::max(at.ratio * at.ratio - 1, 0.0);
  if (missing >= 1) return AddWindow(at, 1, std::sqrt(missing), Triangle, taps);
  const auto blend = [&](double x) { return std::lerp(Keys(x, -0.5), Triangle(x), missing); };
  AddWindow(at, 2, 1, blend, taps);
}

// kAntialiasCubic for such samples. It has no variance of its own to give up, so it is sharpened by
// as much as the triangle has blurred.
void AddSharpenedCubic(const Footprint& at, std::vector<Tap>& taps) {
  const double step = 1 / std::max(at.ratio, 1.0);
  const auto sharpened = [&](double x) {
    return (14 * Keys(x, -0.5) - Keys(x - step, -0.5) - Keys(x + step, -0.5)) / 12;
  };
  AddWindow(at, 2 + step, 1 / step, sharpened, taps);
}

// The taps of output `d` among the stored pixels of a reduced picture. `nearest` is its input at
// full size, if the filter has just one.
void AddReduced(const Axis& axis, Filter filter, bool is_blurred, int d, std::optional<int> nearest,
                std::vector<Tap>& taps) {
  constexpr double kRounding = 1e-6;
  const int start =
      axis.mirrored ? axis.extent - axis.source_start - axis.source_length : axis.source_start;
  const double low = start * axis.scale;
  const double length = axis.source_length * axis.scale;
  const int first = std::min(static_cast<int>(low + kRounding), axis.stored_extent - 1);
  const int end = std::clamp(static_cast<int>(std::ceil(low + length - kRounding)), first + 1,
                             axis.stored_extent);
  const double share = nearest ? (*nearest + 0.5) / axis.source_length : (d + 0.5) / axis.resized;
  const Footprint at = {low - first + (axis.mirrored ? 1 - share : share) * length,
                        length / axis.resized, end - first};
  if (nearest) {
    taps.push_back({std::clamp(static_cast<int>(at.centre), 0, at.inputs - 1), 1});
  } else if (is_blurred && filter == Filter::kAntialiasLinear) {
    AddRestOfTriangle(at, taps);
  } else if (is_blurred && filter == Filter::kAntialiasCubic) {
    AddSharpenedCubic(at, taps);
  } else {
    AddFilter(filter, at, taps);
  }
  for (Tap& tap : taps) tap.index += first;
}

Taps AxisTaps(const Axis& axis, Filter filter, const ChromaAxis& chroma,
              const std::optional<Reduction>& reduction) {
  Taps taps;
  std::vector<float> packed;  // The weights so far without gaps, and then zeros.
  size_t used = 0;
  std::vector<Tap> pixels;
  std::vector<Tap> samples;
  const std::vector<int> nearest = IsNearest(filter)
                                       ? NearestInputs(filter, axis.source_length, axis.resized)
                                       : std::vector<int>();
  const double ratio = static_cast<double>(axis.source_length) / axis.resized;
  const bool subsampled = chroma != ChromaAxis{};
  taps.first.reserve(axis.window_length);
  taps.count.reserve(axis.window_length);
  for (int i = 0; i < axis.window_length; ++i) {
    pixels.clear();
    samples.clear();
    const int d = axis.window_start + (axis.flip ? axis.window_length - 1 - i : i);
    if (reduction) {
      AddReduced(axis, filter, reduction->is_blurred, d,
                 nearest.empty() ? std::nullopt : std::optional(nearest[d]), pixels);
    } else if (!nearest.empty() || axis.source_length == axis.resized) {
      pixels.push_back({nearest.empty() ? d : nearest[d], 1});
    } else {
      AddFilter(filter, {(d + 0.5) * ratio, ratio, axis.source_length}, pixels);
    }
    for (Tap& pixel : pixels) {
      const int upright = axis.source_start + pixel.index;
      if (!reduction) pixel.index = axis.mirrored ? axis.extent - 1 - upright : upright;
      if (!subsampled) continue;
      AddLinear((pixel.index - double{chroma.origin}) / (1 << chroma.shift),
                chroma.SampleCount(axis.stored_extent), pixel.weight, samples);
    }
    if (!subsampled) samples.swap(pixels);
    int lowest = samples[0].index;
    int highest = lowest;
    for (const Tap& sample : samples) {
      lowest = std::min(lowest, sample.index);
      highest = std::max(highest, sample.index);
    }
    const int count = highest - lowest + 1;
    taps.first.push_back(lowest);
    taps.count.push_back(count);
    taps.max_count = std::max(taps.max_count, count);
    if (used + count > packed.size())
      packed.resize(used + static_cast<size_t>(taps.max_count) * (axis.window_length - i));
    for (const Tap& sample : samples)
      packed[used + (sample.index - lowest)] += static_cast<float>(sample.weight);
    used += count;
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
  const Size upright = orientation.Apply(format.full_size());
  Axis x = {upright.width,        orientation.mirror_x, recipe.source.left,  recipe.source.width,
            recipe.resized.width, recipe.window.left,   recipe.window.width, recipe.flip};
  Axis y = {upright.height,        orientation.mirror_y, recipe.source.top,    recipe.source.height,
            recipe.resized.height, recipe.window.top,    recipe.window.height, false};
  if (orientation.transpose) std::swap(x, y);
  if (format.reduction) {
    x.scale = format.reduction->scale_x;
    y.scale = format.reduction->scale_y;
    x.stored_extent = format.size.width;
    y.stored_extent = format.size.height;
  }
  return {AxisTaps(x, recipe.filter, chroma ? format.chroma_x : ChromaAxis{}, format.reduction),
          AxisTaps(y, recipe.filter, chroma ? format.chroma_y : ChromaAxis{}, format.reduction)};
}

}  // namespace framefeed::kernels

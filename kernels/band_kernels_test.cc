#include <algorithm>
#include <cmath>
#include <vector>

#include "framefeed/core/random.h"
#include "framefeed/kernels/band_renderer.h"
#include "framefeed/kernels/float_warp.h"
#include "framefeed/kernels/level_twins.h"
#include "framefeed/kernels/scalar_twin.h"
#include "framefeed/kernels/target_limit.h"
#include "framefeed/tests/support/checks.h"
#include "hwy/targets.h"

namespace framefeed::test {
namespace {

using kernels::BandFormat;

int Draw(Random& random, int low, int high) { return static_cast<int>(random.Integer(low, high)); }

Rect DrawRect(Random& random, Size size) {
  if (Draw(random, 0, 2) == 0) return {0, 0, size.height, size.width};
  const int top = Draw(random, 0, size.height / 2);
  const int left = Draw(random, 0, size.width / 2);
  return {top, left, Draw(random, 1, size.height - top), Draw(random, 1, size.width - left)};
}

template <typename Visit>
void WithValues(const Tensor& tensor, const Visit& visit) {
  if (tensor.dtype() == DType::kUint8) return visit(tensor.values<uint8_t>());
  if (tensor.dtype() == DType::kUint16) return visit(tensor.values<uint16_t>());
  if (tensor.dtype() == DType::kInt16) return visit(tensor.values<int16_t>());
  if (tensor.dtype() == DType::kInt32) return visit(tensor.values<int32_t>());
  visit(tensor.values<float>());
}

struct Kind {
  DType dtype;
  int low;
  int high;
  bool clamps;
};

constexpr Kind kKinds[] = {{DType::kUint8, 0, 255, true},
                           {DType::kUint16, 0, 65535, true},
                           {DType::kInt16, -32768, 32767, true},
                           {DType::kInt32, -100000, 100000, false},
                           {DType::kFloat32, -1000, 1000, false}};

PixelRecipe DrawRecipe(Random& random, const BandFormat& format) {
  const Rect source = DrawRect(random, format.orientation.Apply(format.size));
  PixelRecipe recipe = PixelRecipe::Identity(source.size(), format.dtype);
  recipe.source = source;
  recipe.flip = Draw(random, 0, 2) == 0;
  if (Draw(random, 0, 2) > 0) recipe.resized = {Draw(random, 1, 20), Draw(random, 1, 50)};
  recipe.filter = static_cast<Filter>(Draw(random, 0, 6));
  recipe.window = DrawRect(random, recipe.resized);
  const int margin = 3 * Draw(random, 0, 1);
  recipe.top = Draw(random, 0, margin);
  recipe.left = Draw(random, 0, margin);
  recipe.canvas = {recipe.window.height + margin, recipe.window.width + margin};
  const bool scales = Draw(random, 0, 1) == 1;
  if (scales) recipe.dtype = DType::kFloat32;
  for (int c = 0; c < format.channels; ++c) {
    const auto number = static_cast<float>(c + 1);
    recipe.SetChannel(c, {scales ? 1 / number : 1, scales ? number : 0, 10 * number});
  }
  return recipe;
}

// The twin is RenderScalar, on one channel of floats at a time.
void CompareWithTwin(int seed) {
  Random random(seed);
  const Kind kind = kKinds[seed % std::size(kKinds)];
  const auto coin = [&] { return Draw(random, 0, 1) == 1; };
  BandFormat format = {
      {Draw(random, 1, 20), Draw(random, 1, 70)}, Draw(random, 1, 6), kind.dtype, coin()};
  if (coin()) format.orientation = {coin(), coin(), coin()};
  const PixelRecipe recipe = DrawRecipe(random, format);
  const int64_t channels = format.channels;
  const int64_t area = int64_t{format.size.height} * format.size.width;
  const Tensor input = Must(Tensor::Allocate(kind.dtype, {channels * area}));
  std::vector<float> planes(channels * area);
  WithValues(input, [&]<typename T>(std::span<T> samples) {
    for (int64_t i = 0; i < channels * area; ++i) {
      planes[i] = static_cast<float>(Draw(random, kind.low, kind.high));
      samples[format.packed ? i % area * channels + i / area : i] = static_cast<T>(planes[i]);
    }
  });

  const int64_t canvas = int64_t{recipe.canvas.height} * recipe.canvas.width;
  const bool interleaves = coin();
  const Tensor output = Must(Tensor::Allocate(recipe.dtype, {channels * canvas}));
  const int64_t row = int64_t{format.size.width} * ElementSize(kind.dtype);
  kernels::BandRenderer(format, recipe)
      .Run({input.data(), format.packed ? row * channels : row, row * format.size.height},
           {output.data(), interleaves ? 1 : canvas});

  PixelRecipe geometry = recipe;
  geometry.dtype = DType::kFloat32;
  geometry.SetChannel(0, {.fill = NAN});
  const double tolerance = 1e-6 * kind.high + (recipe.dtype == DType::kFloat32 ? 0 : 0.5);
  std::vector<float> twin(canvas);
  for (int c = 0; c < channels; ++c) {
    kernels::RenderScalar(
        {.size = format.size,
         .type = kernels::SampleType::kFloat32,
         .channels = 1,
         .orientation = format.orientation},
        geometry,
        {{{reinterpret_cast<const std::byte*>(&planes[c * area]), int64_t{4} * format.size.width}}},
        {reinterpret_cast<std::byte*>(twin.data()), 1});
    const ChannelRecipe values = recipe.Channel(c);
    WithValues(output, [&]<typename T>(std::span<T> made) {
      for (int64_t i = 0; i < canvas; ++i) {
        const double value =
            kind.clamps ? std::clamp<double>(twin[i], kind.low, kind.high) : twin[i];
        ASSERT_NEAR(made[interleaves ? i * channels + c : c * canvas + i],
                    std::isnan(twin[i]) ? values.fill : value * values.scale + values.bias,
                    tolerance)
            << seed;
      }
    });
  }
}

TEST(BandKernelsTest, EverySimdTargetRendersAsTheScalarTwin) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    const kernels::TargetLimit limit(target);
    for (int seed = 0; seed < 1000 && !HasFailure(); ++seed) CompareWithTwin(seed);
  }
}

void CompareWarpWithTwin(int seed) {
  Random random(seed);
  const auto near = [&](double centre, int spread) {
    return centre + Draw(random, -spread, spread) / 256.0;
  };
  kernels::Warp warp = {.to_source = {near(1, 100), near(0, 100), near(0, 900), near(0, 50),
                                      near(1, 100), near(0, 900)},
                        .taps = static_cast<kernels::Warp::Taps>(seed % 3),
                        .fill = {7, 128, 250}};
  if (seed % 2 == 0) warp.divisor = {near(0, 3) / 8, near(0, 3) / 8, 1};
  const Size size = {Draw(random, 1, 20), Draw(random, 1, 50)};
  std::vector<uint8_t> levels(size_t{3} * size.height * size.width);
  for (uint8_t& level : levels) level = static_cast<uint8_t>(Draw(random, 0, 255));
  std::vector<uint8_t> twin(levels.size());
  kernels::WarpScalar(warp, {levels.data(), size}, {twin.data(), size});
  const std::vector<float> from(levels.begin(), levels.end());
  std::vector<float> to(from.size());
  kernels::WarpFloats(warp, size, std::vector<float>{7, 128, 250}, from.data(), to.data());
  for (size_t i = 0; i < to.size(); ++i)
    ASSERT_NEAR(std::clamp(to[i], 0.F, 255.F), twin[i], 0.501) << seed;
}

TEST(BandKernelsTest, EverySimdTargetWarpsAsTheScalarTwin) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    const kernels::TargetLimit limit(target);
    for (int seed = 0; seed < 200 && !HasFailure(); ++seed) CompareWarpWithTwin(seed);
  }
}

}  // namespace
}  // namespace framefeed::test

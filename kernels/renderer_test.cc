#include "framefeed/kernels/renderer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <vector>

#include "framefeed/core/random.h"
#include "framefeed/kernels/scalar_twin.h"
#include "framefeed/kernels/target_limit.h"
#include "framefeed/kernels/yuv_to_rgb.h"
#include "framefeed/tests/support/checks.h"
#include "hwy/targets.h"

#ifndef FRAMEFEED_WITHOUT_OPENCV
#include "opencv2/imgproc.hpp"
#endif

namespace framefeed::test {
namespace {

using kernels::ImageFormat;
using kernels::SampleType;

int Draw(Random& random, int low, int high) { return static_cast<int>(random.Integer(low, high)); }

Rect DrawRect(Random& random, Size size) {
  if (Draw(random, 0, 2) == 0) return {0, 0, size.height, size.width};
  const int top = Draw(random, 0, size.height / 2);
  const int left = Draw(random, 0, size.width / 2);
  return {top, left, Draw(random, 1, size.height - top), Draw(random, 1, size.width - left)};
}

// With `plain`, what decoding to RGB looks like.
ImageFormat DrawFormat(Random& random, bool plain, int widest = 150) {
  ImageFormat format = {.size = {Draw(random, 1, 40), Draw(random, 1, widest)}};
  const int kind = plain ? 0 : Draw(random, 0, 3);
  if (!plain) format.type = static_cast<SampleType>(Draw(random, 0, kind == 0 ? 1 : 2));
  if (Draw(random, 0, 1) == 1) {
    format.orientation = {Draw(random, 0, 1) == 1, Draw(random, 0, 1) == 1,
                          Draw(random, 0, 1) == 1};
  }
  format.packed = kind == 1;
  format.channels = kind == 2 ? 1 : 3;
  if (kind != 0) return format;
  format.chroma_x = {plain ? 1 : Draw(random, 0, 2), 0.5F * static_cast<float>(Draw(random, 0, 1))};
  format.chroma_y = {Draw(random, 0, 1), 0.5F * static_cast<float>(Draw(random, 0, 2))};
  format.color = kernels::ColorMatrix::FromYuv(
      0.2627, 0.0593, format.type == SampleType::kUint8 ? 8 : 10, Draw(random, 0, 1) == 1);
  return format;
}

PixelRecipe DrawRecipe(Random& random, Size upright, bool plain, int widest = 90) {
  const Rect source = DrawRect(random, upright);
  PixelRecipe recipe = PixelRecipe::Identity(source.size(), DType::kUint8);
  recipe.source = source;
  recipe.flip = Draw(random, 0, 2) == 0;
  if (!plain) {
    if (Draw(random, 0, 3) > 0) recipe.resized = {Draw(random, 1, 50), Draw(random, 1, widest)};
    recipe.filter = static_cast<Filter>(Draw(random, 0, 4));
    recipe.window = DrawRect(random, recipe.resized);
    if (Draw(random, 0, 1) == 1) {
      recipe.dtype = DType::kFloat32;
      recipe.scale = {1, 0.5, -0.25};
      recipe.bias = {0, -3, 7};
    }
  }
  const int margin = 3 * Draw(random, 0, 1);
  recipe.top = Draw(random, 0, margin);
  recipe.left = Draw(random, 0, margin);
  recipe.canvas = {recipe.window.height + margin, recipe.window.width + margin};
  recipe.fill = {9, 99, 199};
  return recipe;
}

// Noise in planes without padding, so that ASan sees any read outside them.
struct Noise {
  Noise(const ImageFormat& format, Random& random) {
    for (int c = 0; c < (format.packed ? 1 : format.channels); ++c) {
      const int width = c > 0 ? format.chroma_x.SampleCount(format.size.width)
                              : format.size.width * (format.packed ? 3 : 1);
      const int height =
          c > 0 ? format.chroma_y.SampleCount(format.size.height) : format.size.height;
      const auto fill = [&]<typename T>(T top) {
        const auto samples = std::make_shared<std::vector<T>>(static_cast<size_t>(width) * height);
        for (T& sample : *samples) sample = static_cast<T>(random.Real(0, top + 0.99));
        planes[c] = {reinterpret_cast<const std::byte*>(samples->data()),
                     static_cast<int64_t>(width * sizeof(T))};
        owners.push_back(samples);
      };
      if (format.type == SampleType::kUint8) fill(uint8_t{255});
      if (format.type == SampleType::kUint16) fill(uint16_t{1023});
      if (format.type == SampleType::kFloat32) fill(300.F);
    }
  }

  kernels::Planes planes;
  std::vector<std::shared_ptr<void>> owners;
};

template <typename T>
double LargestDifference(std::span<T> a, std::span<T> b) {
  double largest = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    const double difference = std::abs(static_cast<double>(a[i]) - b[i]);
    if (!(difference <= largest)) largest = std::isnan(difference) ? INFINITY : difference;
  }
  return largest;
}

TEST(RendererTest, ShortCutsForPlanesOfLevelsAreExact) {
  for (int seed = 0; seed < 1000; ++seed) {
    Random random(seed);
    const ImageFormat format = {.size = {Draw(random, 1, 20), Draw(random, 1, 150)},
                                .channels = seed % 2 == 0 ? 1 : 3};
    PixelRecipe recipe = DrawRecipe(random, format.size, /*plain=*/format.channels == 3);
    recipe.filter = Filter::kNearestPillow;
    const Noise noise(format, random);
    const int64_t area = int64_t{recipe.canvas.height} * recipe.canvas.width;
    const int64_t channel_stride = Draw(random, 0, 1) == 1 ? 1 : area;
    const Tensor fast = Must(Tensor::Allocate(recipe.dtype, {format.channels, area}));
    const Tensor slow = Must(Tensor::Allocate(recipe.dtype, {format.channels, area}));
    kernels::Renderer(format, recipe).Run(noise.planes, {fast.data(), channel_stride});
    kernels::RenderScalar(format, recipe, noise.planes, {slow.data(), channel_stride});
    ASSERT_TRUE(BytesOf(fast) == BytesOf(slow)) << seed;
  }
}

TEST(RendererTest, EverySimdTargetAgreesWithTheScalarTwin) {
  const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
  ASSERT_FALSE(targets.empty());
  for (const int64_t target : targets) {
    std::printf("Comparing %s\n", hwy::TargetName(target));
    const kernels::TargetLimit limit(target);
    int direct = 0;
    for (int seed = 0; seed < 1500; ++seed) {
      Random random(seed);
      const bool plain = seed % 3 == 0;
      const ImageFormat format = DrawFormat(random, plain);
      const PixelRecipe recipe = DrawRecipe(random, format.orientation.Apply(format.size), plain);
      const Noise noise(format, random);
      const int64_t area = int64_t{recipe.canvas.height} * recipe.canvas.width;
      const int64_t channel_stride = plain || Draw(random, 0, 1) == 1 ? 1 : area;
      const Tensor fast = Must(Tensor::Allocate(recipe.dtype, {format.channels, area}));
      const Tensor slow = Must(Tensor::Allocate(recipe.dtype, {format.channels, area}));
      kernels::Renderer(format, recipe).Run(noise.planes, {fast.data(), channel_stride});
      kernels::RenderScalar(format, recipe, noise.planes, {slow.data(), channel_stride});
      direct += kernels::CanConvertDirectly(format, recipe);
      const bool bytes = recipe.dtype == DType::kUint8;
      ASSERT_LE(bytes ? LargestDifference(fast.values<uint8_t>(), slow.values<uint8_t>())
                      : LargestDifference(fast.values<float>(), slow.values<float>()),
                bytes ? 1 : 0.01)
          << hwy::TargetName(target) << ", seed " << seed;
    }
    EXPECT_GT(direct, 200);
  }
}

TEST(RendererTest, Avx512GivesTheBitsOfAvx2) {
  if (!kernels::HasAvx512()) GTEST_SKIP() << "this CPU has no AVX-512";
  constexpr DType kTypes[] = {DType::kUint8, DType::kFloat32, DType::kFloat16, DType::kBfloat16};
  for (int seed = 0; seed < 4000; ++seed) {
    Random random(seed);
    const bool plain = seed % 7 == 0;
    ImageFormat format = DrawFormat(random, plain, /*widest=*/400);
    if (seed % 5 == 0) format = {.size = format.size, .packed = seed % 10 == 0};
    PixelRecipe recipe =
        DrawRecipe(random, format.orientation.Apply(format.size), plain, /*widest=*/250);
    if (Draw(random, 0, 1) == 0) recipe.dtype = kTypes[Draw(random, 0, 3)];
    const Noise noise(format, random);
    const int64_t area = int64_t{recipe.canvas.height} * recipe.canvas.width;
    const int64_t channel_stride = Draw(random, 0, 2) == 0 ? 1 : area;
    ASSERT_TRUE(kernels::Avx512EqualsAvx2([&] {
      const Tensor pixels = Must(Tensor::Allocate(recipe.dtype, {format.channels, area}));
      kernels::Renderer(format, recipe).Run(noise.planes, {pixels.data(), channel_stride});
      return std::vector(pixels.data(), pixels.data() + pixels.bytes());
    })) << seed;
  }
}

// Such a frame is written past the caches where its rows are whole cache lines.
TEST(RendererTest, AFrameOfALargeClipEqualsTheFrameAlone) {
  constexpr int64_t kClipArea = 1 << 18;
  const Tensor clip = Must(Tensor::Allocate(DType::kFloat32, {3, kClipArea}));
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    const kernels::TargetLimit limit(target);
    for (int seed = 0; seed < 100; ++seed) {
      Random random(seed);
      const ImageFormat format = DrawFormat(random, /*plain=*/false);
      PixelRecipe recipe = PixelRecipe::Identity({5, 8 * Draw(random, 1, 8)}, DType::kFloat32);
      recipe.source = DrawRect(random, format.orientation.Apply(format.size));
      const Noise noise(format, random);
      const int64_t area = int64_t{recipe.canvas.height} * recipe.canvas.width;
      const Tensor alone = Must(Tensor::Allocate(DType::kFloat32, {format.channels, area}));
      const int64_t start = seed % 4 == 0 ? 1 : 0;
      kernels::Renderer renderer(format, recipe);
      renderer.Run(noise.planes, {alone.data(), area});
      renderer.Run(noise.planes, {clip.data() + start * sizeof(float), kClipArea});
      for (int c = 0; c < format.channels; ++c) {
        ASSERT_TRUE(std::ranges::equal(clip.Row(c).values<float>().subspan(start, area),
                                       alone.Row(c).values<float>()))
            << hwy::TargetName(target) << ", seed " << seed;
      }
    }
  }
}

// The value of 16 bits, by the formats' definitions.
double ValueOfHalf(uint16_t bits, DType dtype) {
  if (dtype == DType::kBfloat16) return std::bit_cast<float>(uint32_t{bits} << 16);
  const int exponent = (bits >> 10) & 31;
  const double size =
      std::ldexp((bits & 1023) + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
  return bits >= 0x8000 ? -size : size;
}

TEST(RendererTest, HalvesAreTheNearestToFloat32OnEverySimdTarget) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    const kernels::TargetLimit limit(target);
    for (int seed = 0; seed < 400; ++seed) {
      Random random(seed);
      const ImageFormat format = DrawFormat(random, /*plain=*/false);
      PixelRecipe recipe =
          DrawRecipe(random, format.orientation.Apply(format.size), /*plain=*/false);
      const Noise noise(format, random);
      const int64_t area = int64_t{recipe.canvas.height} * recipe.canvas.width;
      const auto render = [&, channel_stride = seed % 4 < 2 ? 1 : area](DType dtype) {
        recipe.dtype = dtype;
        const Tensor pixels = Must(Tensor::Allocate(dtype, {format.channels, area}));
        kernels::Renderer(format, recipe).Run(noise.planes, {pixels.data(), channel_stride});
        return pixels;
      };
      const Tensor exact = render(DType::kFloat32);
      const Tensor halves = render(seed % 2 == 0 ? DType::kFloat16 : DType::kBfloat16);
      for (int64_t i = 0; i < exact.size(); ++i) {
        const uint16_t bits = halves.values<uint16_t>()[i];
        const auto error = [&](int step) {
          return std::abs(ValueOfHalf(bits + step, halves.dtype()) - exact.values<float>()[i]);
        };
        ASSERT_FALSE(error(1) < error(0) || error(-1) < error(0) || std::isnan(error(0)))
            << hwy::TargetName(target) << ", seed " << seed;
      }
    }
  }
}

TEST(RendererTest, ThePathsForPackedRgbAgreeWithTheScalarTwinAndReadOnlyWhatTheySay) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    const kernels::TargetLimit limit(target);
    int converted = 0;
    int enlarged = 0;
    for (int seed = 0; seed < 1000; ++seed) {
      Random random(seed);
      ImageFormat format = {.size = {Draw(random, 1, 20), Draw(random, 16, 70)}, .packed = true};
      if (seed % 2 == 0) format.color = kernels::ColorMatrix::SwapRedAndBlue();
      const PixelRecipe recipe = DrawRecipe(random, format.size, seed % 5 == 0);
      const Noise noise(format, random);
      const int64_t area = int64_t{recipe.canvas.height} * recipe.canvas.width;
      const int64_t channel_stride = seed % 3 == 0 ? 1 : area;
      const Tensor fast = Must(Tensor::Allocate(recipe.dtype, {3, area}));
      const Tensor slow = Must(Tensor::Allocate(recipe.dtype, {3, area}));
      kernels::RenderScalar(format, recipe, noise.planes, {slow.data(), channel_stride});
      const Rect read = kernels::PixelsRead(format, recipe);
      for (int y = 0; y < format.size.height; ++y) {
        for (int i = 0; i < 3 * format.size.width; ++i) {
          const bool inside = y >= read.top && y < read.top + read.height && i / 3 >= read.left &&
                              i / 3 < read.left + read.width;
          if (!inside) const_cast<uint8_t*>(noise.planes[0].Row<uint8_t>(y))[i] ^= 128;
        }
      }
      kernels::Renderer(format, recipe).Run(noise.planes, {fast.data(), channel_stride});
      converted += kernels::CanConvertPacked(format, recipe, channel_stride == 1);
      enlarged +=
          recipe.resizes() && kernels::Enlarger::Handles(format, recipe, channel_stride == 1);
      const bool bytes = recipe.dtype == DType::kUint8;
      ASSERT_LE(bytes ? LargestDifference(fast.values<uint8_t>(), slow.values<uint8_t>())
                      : LargestDifference(fast.values<float>(), slow.values<float>()),
                bytes ? 1 : 0.01)
          << hwy::TargetName(target) << ", seed " << seed;
    }
    EXPECT_GT(converted, 100);
    EXPECT_GT(enlarged, 10);
  }
}

#ifndef FRAMEFEED_WITHOUT_OPENCV  // The cross-build for aarch64 has none.
// The twin shares its weight tables with the kernel, so those need a reference of their own.
TEST(RendererTest, GeometryMatchesOpenCv) {
  for (int seed = 0; seed < 300; ++seed) {
    Random random(seed);
    ImageFormat format = {.size = {Draw(random, 1, 60), Draw(random, 1, 60)},
                          .type = SampleType::kFloat32,
                          .packed = true};
    format.orientation = {Draw(random, 0, 1) == 1, Draw(random, 0, 1) == 1,
                          Draw(random, 0, 1) == 1};
    PixelRecipe recipe = DrawRecipe(random, format.orientation.Apply(format.size), false);
    recipe = {.source = recipe.source,
              .resized = recipe.resized,
              .filter = seed % 2 == 0 ? Filter::kLinear : Filter::kCubic,
              .window = recipe.window,
              .flip = recipe.flip,
              .canvas = recipe.window.size(),
              .dtype = DType::kFloat32};
    const Noise noise(format, random);
    cv::Mat expected = cv::Mat(format.size.height, format.size.width, CV_32FC3,
                               const_cast<std::byte*>(noise.planes[0].data))
                           .clone();
    const auto crop = [&](const Rect& r) {
      expected = expected(cv::Rect(r.left, r.top, r.width, r.height)).clone();
    };
    if (format.orientation.transpose) expected = expected.t();
    if (format.orientation.mirror_x) cv::flip(expected, expected, 1);
    if (format.orientation.mirror_y) cv::flip(expected, expected, 0);
    crop(recipe.source);
    cv::resize(expected, expected, {recipe.resized.width, recipe.resized.height}, 0, 0,
               seed % 2 == 0 ? cv::INTER_LINEAR : cv::INTER_CUBIC);
    crop(recipe.window);
    if (recipe.flip) cv::flip(expected, expected, 1);
    cv::Mat actual(expected.size(), CV_32FC3);
    kernels::Renderer(format, recipe)
        .Run(noise.planes, {reinterpret_cast<std::byte*>(actual.data)});
    ASSERT_LT(cv::norm(actual, expected, cv::NORM_INF), 0.01) << "seed " << seed;
  }
}
#endif

}  // namespace
}  // namespace framefeed::test

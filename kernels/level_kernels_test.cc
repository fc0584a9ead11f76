#include <cmath>
#include <functional>

#include "framefeed/core/data/rect_checks.h"
#include "framefeed/core/random.h"
#include "framefeed/kernels/color_steps.h"
#include "framefeed/kernels/cross_fade.h"
#include "framefeed/kernels/level_twins.h"
#include "framefeed/kernels/target_limit.h"
#include "framefeed/tests/support/checks.h"
#include "hwy/base.h"
#include "hwy/targets.h"

namespace framefeed::test {
namespace {

using kernels::LevelPlanes;
using kernels::Warp;

struct Frame {
  LevelPlanes planes() { return {levels.data(), size, channels}; }

  Size size;
  int channels;
  std::vector<uint8_t> levels;
};

int Between(int low, int high, Random& random) {
  return static_cast<int>(random.Integer(low, high));
}

// Noise, which at times is only black and white.
Frame RandomFrame(Random& random, int channels) {
  Frame frame = {{Between(1, 12, random), Between(1, 150, random)}, channels};
  const bool is_harsh = random.Real() < 0.3;
  for (int64_t i = 0; i < channels * frame.planes().area(); ++i)
    frame.levels.push_back(is_harsh ? 255 * (random.Bits() % 2) : random.Bits());
  return frame;
}

Frame RandomFrame(Random& random) { return RandomFrame(random, random.Real() < 0.3 ? 1 : 3); }

Rect RandomPart(Size size, Random& random) {
  const int top = Between(0, size.height - 1, random);
  const int left = Between(0, size.width - 1, random);
  return {top, left, Between(1, size.height - top, random), Between(1, size.width - left, random)};
}

// How many levels within `part` differ by more than `tolerance`.
int Misses(Frame& a, Frame& b, const Rect& part, int tolerance) {
  int misses = 0;
  for (int c = 0; c < a.channels; ++c) {
    for (int y = part.top; y < part.top + part.height; ++y) {
      for (int x = part.left; x < part.left + part.width; ++x)
        misses += std::abs(a.planes().Row(c, y)[x] - b.planes().Row(c, y)[x]) > tolerance ? 1 : 0;
    }
  }
  return misses;
}

void OnEveryTarget(const std::function<void(Random&)>& check) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    const kernels::TargetLimit limit(target);
    for (int seed = 0; seed < 60; ++seed) {
      SCOPED_TRACE(absl::StrCat(hwy::TargetName(target), ", seed ", seed));
      Random random(seed);
      check(random);
    }
  }
}

TEST(LevelKernelsTest, TablesAndStatisticsAreExact) {
  OnEveryTarget([](Random& random) {
    kernels::LevelTable table;
    for (uint8_t& entry : table) entry = random.Integer(9, 250);
    Frame fast = RandomFrame(random);
    Frame slow = fast;
    kernels::LookUp(table, fast.levels);
    kernels::LookUpScalar(table, slow.levels);
    EXPECT_EQ(fast.levels, slow.levels);
    EXPECT_EQ(kernels::Summarize(fast.levels), kernels::SummarizeScalar(fast.levels));
    const auto histogram = kernels::Histogram(fast.levels);
    for (const uint8_t level : {fast.levels.front(), fast.levels.back()})
      EXPECT_EQ(histogram[level], std::ranges::count(fast.levels, level));
  });
}

TEST(LevelKernelsTest, MixingAgreesWithItsTwin) {
  OnEveryTarget([](Random& random) {
    kernels::ColorMatrix matrix;
    for (int k = 0; k < 9; ++k) matrix.gain[k / 3][k % 3] = static_cast<float>(random.Real(-1, 2));
    for (float& offset : matrix.offset) offset = static_cast<float>(random.Real(-50, 50));
    Frame fast = RandomFrame(random, 3);
    Frame slow = fast;
    const Rect part = RandomPart(fast.size, random);
    kernels::MixChannels(matrix, fast.planes(), part);
    kernels::MixChannelsScalar(matrix, slow.planes());
    EXPECT_EQ(Misses(fast, slow, part, 1), 0);
  });
}

TEST(LevelKernelsTest, TurningTheHueAgreesWithTheKernelInFloats) {
  OnEveryTarget([](Random& random) {
    const auto turn = static_cast<float>(random.Real(-0.5, 0.5));
    Frame some = RandomFrame(random, 3);
    Frame all = some;
    const Rect part = RandomPart(some.size, random);
    kernels::TurnHue(turn, some.planes(), part);
    kernels::ApplyColorStep({kernels::ColorStep::Kind::kHue, turn}, all.levels);
    EXPECT_EQ(Misses(some, all, part, 1), 0);
  });
}

TEST(LevelKernelsTest, FiltersAgreeWithTheirTwins) {
  OnEveryTarget([](Random& random) {
    Frame source = RandomFrame(random);
    Frame fast = source;
    Frame slow = source;
    const Rect part = RandomPart(source.size, random);
    kernels::BlurWeights weights;
    for (std::vector<double>* axis : {&weights.across, &weights.down}) {
      axis->resize(random.Integer(1, 6));
      for (double& weight : *axis) weight = random.Real(0.01, 1);
    }
    kernels::Blur(weights, source.planes(), fast.planes(), part);
    kernels::BlurScalar(weights, source.planes(), slow.planes());
    EXPECT_EQ(Misses(fast, slow, part, 1), 0);

    const double factor = random.Real(0, random.Real() < 0.8 ? 2 : kernels::kMostSharpness);
    kernels::Sharpen(factor, source.planes(), fast.planes(), part);
    kernels::SharpenScalar(factor, source.planes(), slow.planes());
    EXPECT_EQ(Misses(fast, slow, part, 1), 0);
  });
}

// Multiples of 1/256 are exact as floats, so no pixel's place is in doubt.
Warp RandomWarp(Random& random) {
  const auto near = [&](double centre, int spread) {
    return centre + Between(-spread, spread, random) / 256.0;
  };
  return {.to_source = {near(1, 100), near(0, 200), near(0, 3000), near(0, 20), near(1, 100),
                        near(0, 900)},
          .taps = static_cast<Warp::Taps>(random.Integer(0, 2)),
          .fill = {7, 128, 250}};
}

// The shear and shift of a map that act along one axis. The other axis moves by whole pixels.
Matrix2x3 AlongOneAxis(const Matrix2x3& map, Random& random) {
  if (random.Real() < 0.5) return {.xy = map.xy, .x0 = map.x0, .y0 = std::round(map.y0)};
  return {.x0 = std::round(map.x0), .yx = map.yx, .y0 = map.y0};
}

void CheckAgainstTwin(const Warp& warp, Random& random) {
  Frame source = RandomFrame(random);
  Frame fast = source;
  Frame slow = source;
  kernels::WarpScalar(warp, source.planes(), slow.planes());

  const Rect part = RandomPart(source.size, random);
  const Rect read = warp.Reads(part, source.size);
  for (int64_t i = 0; i < std::ssize(source.levels); ++i) {
    const int64_t x = i % source.size.width - read.left;
    const int64_t y = i / source.size.width % source.size.height - read.top;
    if (x < 0 || y < 0 || x >= read.width || y >= read.height) source.levels[i] ^= 0x80;
  }
  warp.Run(source.planes(), fast.planes(), part);
  EXPECT_EQ(Misses(fast, slow, part, warp.taps == Warp::Taps::kOne ? 0 : 1), 0);
}

TEST(LevelKernelsTest, WarpsAgreeWithTheirTwinAndReadOnlyWhatTheySay) {
  OnEveryTarget([](Random& random) {
    Warp warp = RandomWarp(random);
    CheckAgainstTwin(warp, random);
    warp.to_source = AlongOneAxis(warp.to_source, random);
    CheckAgainstTwin(warp, random);
  });
}

TEST(LevelKernelsTest, ZoomsAgreeWithTheirTwinAtAnyScale) {
  OnEveryTarget([](Random& random) {
    Warp warp = RandomWarp(random);
    warp.taps = Warp::Taps::kTwo;
    warp.to_source.xx = Between(1, 600, random) / 256.0;
    warp.to_source.xy = warp.to_source.yx = 0;
    CheckAgainstTwin(warp, random);
  });
}

TEST(LevelKernelsTest, PerspectivesAgreeWithTheirTwinAlsoAcrossTheHorizon) {
  OnEveryTarget([](Random& random) {
    Warp warp = RandomWarp(random);
    warp.divisor = {Between(-4, 4, random) / 256.0, Between(-16, 16, random) / 256.0, 1};
    CheckAgainstTwin(warp, random);
  });
}

// Unlike those of RandomWarp, its places are rounded as floats.
Matrix2x3 InexactMap(Random& random) {
  return {random.Real(0.6, 1.4),  random.Real(-0.8, 0.8), random.Real(-12, 12),
          random.Real(-0.3, 0.3), random.Real(0.6, 1.4),  random.Real(-4, 4)};
}

// The levels of `part` after a warp.
std::vector<uint8_t> Warped(const Warp& warp, Frame source, const Rect& part) {
  Frame result = source;
  warp.Run(source.planes(), result.planes(), part);
  std::vector<uint8_t> levels;
  for (int c = 0; c < source.channels; ++c) {
    for (int y = part.top; y < part.top + part.height; ++y)
      std::copy_n(result.planes().Row(c, y) + part.left, part.width, std::back_inserter(levels));
  }
  return levels;
}

TEST(LevelKernelsTest, TheShortCutForShearsAndShiftsGivesTheLevelsOfTheGeneralWarp) {
  OnEveryTarget([](Random& random) {
    const Frame source = RandomFrame(random);
    const Rect part = RandomPart(source.size, random);
    for (const Warp::Taps taps : {Warp::Taps::kTwo, Warp::Taps::kFour}) {
      const Warp warp = {AlongOneAxis(InexactMap(random), random), taps};
      // This closes the short cut, and is too small to move any place.
      Warp general = warp;
      (warp.to_source.yx == 0 ? general.to_source.yx : general.to_source.xy) = 1e-30;
      EXPECT_EQ(Warped(warp, source, part), Warped(general, source, part));
    }
  });
}

TEST(LevelKernelsTest, AWarpFromFarAwayGivesOnlyTheFill) {
  OnEveryTarget([](Random& random) {
    Frame source = RandomFrame(random, 1);
    Frame result = source;
    Warp warp = RandomWarp(random);
    warp.to_source =
        warp.to_source.Then(Matrix2x3::Scale(1e12, -1e12)).Then(Matrix2x3::Shift(1e15, 0));
    warp.Run(source.planes(), result.planes(), internal::Whole(source.size));
    EXPECT_THAT(result.levels, ::testing::Each(7));
  });
}

template <typename T>
void CheckCrossFade(DType dtype, double tolerance, Random& random) {
  const int64_t count = random.Integer(1, 70);
  const auto share = static_cast<float>(random.Real());
  const Tensor fast = Must(Tensor::Allocate(dtype, {2, count}));
  std::vector<float> slow;
  for (T& value : fast.values<T>())
    value = hwy::ConvertScalarTo<T>(slow.emplace_back(random.Integer(0, 255)));
  kernels::CrossFade(share, fast.Row(0), fast.Row(1));
  kernels::CrossFadeScalar(share, std::span(slow).first(count), std::span(slow).last(count));
  for (size_t i = 0; i < slow.size(); ++i)
    EXPECT_NEAR(hwy::ConvertScalarTo<float>(fast.values<T>()[i]), slow[i], tolerance);
}

TEST(LevelKernelsTest, CrossFadingRoundsToTheNearestOfEachType) {
  OnEveryTarget([](Random& random) {
    CheckCrossFade<float>(DType::kFloat32, 1e-4, random);
    CheckCrossFade<uint8_t>(DType::kUint8, 0.501, random);
    CheckCrossFade<hwy::float16_t>(DType::kFloat16, 0.063, random);
    CheckCrossFade<hwy::bfloat16_t>(DType::kBfloat16, 0.501, random);
  });
}

// `kernel` gets a copy of some noise and a generator, which are the same for both targets.
template <typename Kernel>
void ExpectAvx512EqualsAvx2(const char* name, const Kernel& kernel) {
  for (int seed = 0; seed < 200; ++seed) {
    ASSERT_TRUE(kernels::Avx512EqualsAvx2([&] {
      Random random(seed);
      Frame frame = RandomFrame(random, 3);
      return kernel(frame, random);
    })) << name
        << ", seed " << seed;
  }
}

// Kernels in whole numbers that equal their twins exactly need no place here.
TEST(LevelKernelsTest, Avx512GivesTheBitsOfAvx2) {
  if (!kernels::HasAvx512()) GTEST_SKIP() << "this CPU has no AVX-512";
  ExpectAvx512EqualsAvx2("warp", [](Frame& frame, Random& random) {
    Warp warp = {InexactMap(random), static_cast<Warp::Taps>(random.Integer(0, 2))};
    if (random.Real() < 0.5) warp.to_source = AlongOneAxis(warp.to_source, random);
    return Warped(warp, frame, RandomPart(frame.size, random));
  });
  ExpectAvx512EqualsAvx2("colour", [](Frame& frame, Random& random) {
    kernels::ColorMatrix matrix;
    for (int k = 0; k < 9; ++k) matrix.gain[k / 3][k % 3] = static_cast<float>(random.Real(-1, 2));
    kernels::TurnHue(random.Real(-0.5, 0.5), frame.planes(), RandomPart(frame.size, random));
    kernels::MixChannels(matrix, frame.planes(), RandomPart(frame.size, random));
    return frame.levels;
  });
  ExpectAvx512EqualsAvx2("filters", [](Frame& frame, Random& random) {
    Frame blurred = frame;
    const std::vector<double> axis = {1, random.Real(), random.Real()};
    kernels::Blur({axis, axis}, frame.planes(), blurred.planes(), RandomPart(frame.size, random));
    kernels::Sharpen(random.Real(0, 3), blurred.planes(), frame.planes(),
                     RandomPart(frame.size, random));
    return std::pair(blurred.levels, frame.levels);
  });
}

}  // namespace
}  // namespace framefeed::test

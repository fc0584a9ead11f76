#include "framefeed/core/random.h"
#include "framefeed/kernels/run_painter.h"
#include "framefeed/kernels/scalar_twin.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

using kernels::Runs;

Runs OfPolygon(const std::vector<double>& coordinates, Size size) {
  std::vector<int32_t> fine;
  for (const double coordinate : coordinates) fine.push_back(kernels::ToFineGrid(coordinate));
  const std::span<const int32_t> polygon = fine;
  return Must(kernels::RunsOfPolygons({&polygon, 1}, size));
}

absl::StatusOr<Runs> OfString(std::string_view text, Size size) {
  std::vector<int32_t> counts;
  FF_RETURN_IF_ERROR(kernels::DecodeRleString(text, counts));
  return kernels::RunsOfCounts(counts, size);
}

// The strings are what pycocotools makes of the polygons.
TEST(MaskRunsTest, PolygonsAndStrings) {
  const Runs square = {{6, 8}, {11, 13}, {16, 18}};
  EXPECT_EQ(OfPolygon({1, 1, 4, 1, 4, 3, 1, 3}, {5, 6}), square);
  EXPECT_EQ(Must(OfString("6230009", {5, 6})), square);
  EXPECT_EQ(OfPolygon({0.5, 0.5, 5.2, 1.1, 2.3, 4.6, 9}, {5, 6}),
            Must(OfString("6142NO1O5", {5, 6})));
  EXPECT_EQ(OfPolygon({-1e6, -1e6, 1e6, -1e6, 0, 1e6}, {5, 6}), (Runs{{0, 30}}));
  EXPECT_TRUE(OfPolygon({1, 1, 4, 4}, {5, 6}).empty());
  EXPECT_TRUE(Fails(OfString("623", {5, 6}), kInvalid, "total 11"));
  EXPECT_TRUE(Fails(OfString("6P", {5, 6}), kInvalid, "unfinished"));
  EXPECT_TRUE(Fails(OfString("6 ", {5, 6}), kInvalid, "character"));
  EXPECT_TRUE(Fails(OfString("O", {5, 6}), kInvalid, "run of -1"));
}

TEST(RunPainterTest, AgreesWithTheScalarTwin) {
  for (int seed = 0; seed < 500; ++seed) {
    Random random(seed);
    const auto draw = [&](int low, int high) {
      return static_cast<int>(random.Integer(low, high));
    };
    const Size size = {draw(1, 30), draw(1, 30)};
    std::vector<std::byte> pixels(static_cast<size_t>(size.height) * size.width);
    Runs runs;
    for (int begin = draw(0, 9); begin < std::ssize(pixels);
         begin = runs.back().end + draw(1, 40)) {
      runs.push_back({begin, std::min(begin + draw(1, 40), size.height * size.width)});
      for (int at = begin; at < runs.back().end; ++at)
        pixels[at % size.height * size.width + at / size.height] = std::byte{1};
    }
    PixelRecipe recipe = PixelRecipe::Identity(size, DType::kUint8);
    const auto shrink = [&](Rect& rect) {
      const int top = draw(0, rect.height / 3);
      const int left = draw(0, rect.width / 3);
      rect = {top, left, draw(1, rect.height - top), draw(1, rect.width - left)};
    };
    shrink(recipe.source);
    recipe.resized = {draw(1, 60), draw(1, 60)};
    recipe.window = {0, 0, recipe.resized.height, recipe.resized.width};
    shrink(recipe.window);
    recipe.filter = Filter::kNearestOpenCv;
    recipe.flip = seed % 2 == 0;
    recipe.top = draw(0, 2);
    recipe.left = draw(0, 2);
    recipe.canvas = {recipe.window.height + 2, recipe.window.width + 2};
    std::vector<uint8_t> fast(static_cast<size_t>(recipe.canvas.height) * recipe.canvas.width, 9);
    std::vector<uint8_t> slow = fast;
    kernels::RunPainter(size, recipe).Paint(runs, fast.data());
    kernels::RenderScalar({.size = size, .channels = 1}, recipe, {{{pixels.data(), size.width}}},
                          {reinterpret_cast<std::byte*>(slow.data())});
    ASSERT_EQ(fast, slow) << seed;
  }
}

}  // namespace
}  // namespace framefeed::test

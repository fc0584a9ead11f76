#include <set>

#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

Shape ShapeAfter(const char* yaml, int height, int width, uint64_t seed = 0) {
  return PixelsAfter(yaml, CoordinateClip(1, height, width), seed).Row(0).shape();
}

TEST(ResizeTest, Sizes) {
  EXPECT_THAT(ShapeAfter("{name: Resize, size: 16}", 30, 50), ElementsAre(16, 26, 3));
  EXPECT_THAT(ShapeAfter("{name: Resize, size: 16}", 50, 30), ElementsAre(26, 16, 3));
  EXPECT_THAT(ShapeAfter("{name: Resize, size: [7, 9]}", 50, 30), ElementsAre(7, 9, 3));
  EXPECT_THAT(ShapeAfter("{name: Resize, size: 16, max_size: 20}", 30, 50), ElementsAre(12, 20, 3));
}

TEST(ResizeTest, TransformersRoundsALoweredShortSideToTheNearest) {
  constexpr char kStep[] =
      "{name: Resize, size: 16, max_size: 21, max_size_rounding: transformers}";
  EXPECT_THAT(ShapeAfter(kStep, 30, 50), ElementsAre(13, 21, 3));
  EXPECT_THAT(ShapeAfter(kStep, 50, 30), ElementsAre(21, 13, 3));
  EXPECT_THAT(ShapeAfter(kStep, 30, 35), ElementsAre(16, 18, 3));
  // A picture whose short side is already right keeps its long one too.
  EXPECT_THAT(ShapeAfter(kStep, 8, 22), ElementsAre(8, 22, 3));
}

TEST(ResizeTest, DrawsTheShortSideFromARange) {
  std::set<int64_t> sides;
  for (int seed = 0; seed < 30; ++seed)
    sides.insert(ShapeAfter("{name: Resize, size_range: [8, 10]}", 30, 50, seed)[0]);
  EXPECT_THAT(sides, ElementsAre(8, 9, 10));
}

TEST(ResizeTest, TheTriangleWidensWhenShrinking) {
  const auto first_x = [](const char* options) {
    const Tensor row = Must(Tensor::Allocate(DType::kFloat32, {1, 1, 8}));
    std::ranges::copy(std::vector<float>{0, 0, 0, 0, 56, 0, 0, 0}, row.values<float>().begin());
    return ValuesOf<float>(
        PixelsAfter(absl::StrCat("{name: Resize, input_key: video, size: [1, 2]", options, "}"),
                    {{{"video", row}}}));
  };
  // The weights are 5, 7, 7, 5, 3 and 1 over 28, and their mirror image.
  EXPECT_THAT(first_x(""), ::testing::Pointwise(::testing::FloatNear(1e-4), {6, 10}));
  EXPECT_THAT(first_x(", antialias: false"), ElementsAre(0, 0));
  EXPECT_THAT(first_x(", interpolation: nearest"), ElementsAre(0, 56));
}

TEST(ResizeTest, Errors) {
  EXPECT_TRUE(Fails(Transformed("Resize", {}), kInvalid, "either size or size_range"));
  EXPECT_TRUE(Fails(Transformed("{name: Resize, size: 60000}", CoordinateClip(1, 2, 3)), kLimit,
                    "90000x60000"));
}

}  // namespace
}  // namespace framefeed::test

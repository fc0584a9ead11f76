#include "framefeed/transforms/geometry.h"

#include <cmath>

#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(GeometryTest, TheMatrixSaysWhereEachPixelCameFrom) {
  for (int seed = 0; seed < 200; ++seed) {
    Random random(seed);
    Sample sample = CoordinateImage(60, 80);
    sample.fields["points"] = Keypoints{{"image"}, Tensor::Of(std::vector<float>{30, 20}, {1, 2})};
    Geometry geometry = Must(Geometry::Of(sample, "image"));
    for (int step = 0; step < 4; ++step) {
      const auto [height, width] = geometry.size();
      const auto upto = [&](int most) { return static_cast<int>(random.Integer(0, most)); };
      const int choice = upto(2);
      if (choice == 0) Must(geometry.Flip());
      if (choice == 1)
        Must(geometry.Crop({upto(height / 4), upto(width / 4), height / 2, width / 2}));
      if (choice == 2)
        Must(geometry.Resize({height * (1 + upto(1)), width * (1 + upto(1))}, Filter::kNearest));
    }
    const Tensor image = Pixels(sample, "image");
    const auto [from_y, from_x] = OriginOf(image, 1, 2);
    const Matrix2x3& matrix = geometry.matrix();
    const auto [x, y] = matrix.Apply(from_x + 0.5, from_y + 0.5);
    EXPECT_LT(std::abs(x - 2.5), std::abs(matrix.xx) / 2) << seed;
    EXPECT_LT(std::abs(y - 1.5), matrix.yy / 2) << seed;
    EXPECT_THAT(ValuesOf<float>(std::get<Keypoints>(sample.fields.at("points")).points),
                ElementsAreArray(matrix.Apply(30.F, 20.F)));
  }
}

TEST(GeometryTest, KeypointsChangeSidesAndVanishWithTheirBox) {
  Sample sample = CoordinateImage(10, 20);
  const std::vector<float> points = {1, 1, 2, 9, 2, 1, 0, 0, 0, 18, 8, 2, 19, 8, 2, 17, 9, 2};
  sample.fields["keypoints"] =
      Keypoints{ObjectsOf("image"), Tensor::Of(points, {2, 3, 3}), {1, 0, 2}};
  sample.fields["boxes"] = Boxes{"image", {{0, 0, 10, 5}, {16, 6, 20, 10}}, "objects"};
  Geometry geometry = Must(Geometry::Of(sample, "image"));
  Must(geometry.Flip());
  const auto values = [&] {
    return ValuesOf<float>(std::get<Keypoints>(sample.fields.at("keypoints")).points);
  };
  EXPECT_THAT(values(), ElementsAre(11, 2, 1, 19, 1, 2, 0, 0, 0, 1, 8, 2, 2, 8, 2, 3, 9, 2));
  Must(geometry.Crop({0, 12, 10, 8}));
  EXPECT_THAT(values(), ElementsAre(0, 0, 0, 7, 1, 2, 0, 0, 0));
  EXPECT_TRUE(Fails(geometry.Crop({0, 0, 11, 8}), kInvalid, "inside the 8x10"));
}

TEST(GeometryTest, ATrackIsMarkedWhereItIsHiddenAndDroppedIfNoFrameShowsIt) {
  Sample sample = CoordinateClip(2, 10, 20);
  Boxes tracks = {"video", {{0, 0, 4, 4}, {1, 1, 3, 3}, {2, 2, 5, 5}, {12, 1, 14, 3}}, "objects"};
  tracks.axes.frames = 2;
  sample.fields["boxes"] = tracks;
  sample.fields["labels"] = Rows{ObjectsOf("video"), Tensor::Of(std::vector<int64_t>{7, 9}, {2})};
  Geometry geometry = Must(Geometry::Of(sample, "video"));
  Must(geometry.Crop({0, 10, 10, 10}));
  Must(geometry.Flip());
  EXPECT_THAT(BoxesIn(sample), ElementsAre(ElementsAre(0, 0, 0, 0), ElementsAre(6, 1, 8, 3)));
  EXPECT_THAT(LabelsIn(sample), ElementsAre(9));
}

TEST(GeometryTest, AnAnnotationMustFitTheAxesThatItNames) {
  Sample sample = ImageWithBoxes({8, 8}, {{0, 0, 1, 1}, {1, 1, 2, 2}, {2, 2, 3, 3}});
  std::get<Boxes>(sample.fields.at("boxes")).axes.frames = 2;
  EXPECT_TRUE(Fails(Must(Geometry::Of(sample, "image")).Crop({1, 1, 4, 4}), kInvalid,
                    "boxes: its 3 entries do not fit"));
}

}  // namespace
}  // namespace framefeed::test

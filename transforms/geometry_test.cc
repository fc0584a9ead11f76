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

// Each pixel of its `flow` points at one place, and each of its `ids` tells where it was.
Sample ImageWithMaps(float target_x, float target_y) {
  Sample sample = CoordinateImage(30, 40);
  std::vector<float> flow;
  const Tensor ids = Must(Tensor::Allocate(DType::kInt32, {30, 40}));
  for (int y = 0; y < 30; ++y) {
    for (int x = 0; x < 40; ++x) {
      flow.push_back(target_x - static_cast<float>(x) - 0.5F);
      flow.push_back(target_y - static_cast<float>(y) - 0.5F);
      ids.values<int32_t>()[y * 40 + x] = y * 100'000 + x;
    }
  }
  sample.fields["ids"] =
      Masks{{"image"}, Must(PictureOf(ids, Layout::kTHW, false)), Filter::kNearestPillow, -100};
  sample.fields["flow"] =
      Masks{{"image"},
            Must(PictureOf(Tensor::Of(flow, {30, 40, 2}), Layout::kTHWC, false)),
            Filter::kNearestPillow,
            NAN,
            Masks::Kind::kFlow};
  return sample;
}

TEST(GeometryTest, FlowKeepsItsTargetAndWideLabelsTheirPixels) {
  Sample sample = ImageWithMaps(12, 21);
  Geometry geometry = Must(Geometry::Of(sample, "image"));
  Must(geometry.Flip());
  Must(geometry.Resize({45, 50}, Filter::kNearestPillow));
  Must(geometry.Pad(1, 2, 3, 4, {0, 0, 9}));
  Must(geometry.FlipVertically());
  Must(geometry.Warp({.xx = 0.8, .xy = 0.6, .x0 = -9, .yx = -0.6, .yy = 0.8, .y0 = 21},
                     Filter::kNearest, {0, 0, 9}));
  const auto [target_x, target_y] = geometry.matrix().Apply(12.0, 21.0);
  const auto render = [&](const char* key) {
    return Must(std::get<Masks>(sample.fields.at(key)).pixels.Render());
  };
  const std::vector<uint8_t> image = ValuesOf<uint8_t>(Pixels(sample, "image"));
  const Tensor flow = render("flow");
  const Tensor ids = render("ids");
  const int width = geometry.size().width;
  int64_t shown = 0;
  for (int64_t i = 0; i < ids.size(); ++i) {
    const bool is_padding = image[3 * i + 2] == 9;
    ASSERT_EQ(ids.values<int32_t>()[i],
              is_padding ? -100 : image[3 * i] * 100'000 + image[3 * i + 1]);
    const std::span<const float> vector = flow.values<float>().subspan(2 * i, 2);
    ASSERT_EQ(std::isnan(vector[0]), is_padding);
    if (is_padding) continue;
    const int64_t x = i % width;
    const int64_t y = i / width;
    ASSERT_NEAR(static_cast<double>(x) + 0.5 + vector[0], target_x, 1.7);
    ASSERT_NEAR(static_cast<double>(y) + 0.5 + vector[1], target_y, 1.7);
    ++shown;
  }
  EXPECT_GT(shown, 1000);
}

TEST(GeometryTest, MirroredPaddingMirrorsFlow) {
  Sample sample = ImageWithMaps(100, 100);
  Must(Must(Geometry::Of(sample, "image")).Pad(0, 2, 0, 0, {}, Border::kReflect));
  const Tensor flow = Must(std::get<Masks>(sample.fields.at("flow")).pixels.Render());
  EXPECT_THAT(ValuesOf<float>(flow.Row(0).Rows(0, 3)),
              ElementsAre(-97.5, 99.5, -98.5, 99.5, 99.5, 99.5));
}

}  // namespace
}  // namespace framefeed::test

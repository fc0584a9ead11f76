#include <cmath>

#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(ComposeTest, NestsAndNamesTheStepThatFailed) {
  EXPECT_THAT(PixelsAfter("[{name: Resize, size: 8}, [{name: CenterCrop, size: 4}, VideoToTensor]]",
                          CoordinateClip(2, 9, 9))
                  .shape(),
              ElementsAre(3, 2, 4, 4));
  EXPECT_TRUE(Fails(Transformed("[{name: RandomCrop, size: 99}]", CoordinateClip(1, 9, 9)),
                    kInvalid, "RandomCrop: a 99x99"));
}

TEST(ComposeTest, StepsDrawIndependently) {
  int cancelled = 0;
  for (int seed = 0; seed < 200; ++seed) {
    cancelled += OriginOf(PixelsAfter("[RandomHorizontalFlip, RandomHorizontalFlip]",
                                      CoordinateClip(1, 1, 5), seed),
                          0, 0)
                     .second == 0;
  }
  EXPECT_NEAR(cancelled, 100, 25);
}

TEST(ComposeTest, FoldedChainsEqualStepByStepOnes) {
  for (int seed = 0; seed < 300; ++seed) {
    Random random(seed);
    Sample folded = CoordinateClip(2, static_cast<int>(random.Integer(3, 40)),
                                   static_cast<int>(random.Integer(3, 40)));
    const Tensor noise = Must(Materialize(std::get<Picture>(folded.fields["video"])));
    for (uint8_t& value : noise.values<uint8_t>()) value = static_cast<uint8_t>(random.Bits());
    // In floats nothing is rounded between steps, so the two must agree closely.
    folded = Must(Transformed(absl::StrCat("{name: VideoToTensor, layout: ",
                                           std::array{"cthw", "tchw", "thwc"}[seed % 3], "}"),
                              folded));
    Sample stepwise = folded;
    std::string chain;
    for (int step = 0; step < 6; ++step) {
      const std::string size =
          absl::StrCat("size: [", random.Integer(1, 30), ", ", random.Integer(1, 30), "]");
      const std::string choices[] = {
          absl::StrCat("Resize, ", size, ", interpolation: ",
                       std::array{"bilinear", "nearest", "bicubic"}[random.Integer(0, 2)]),
          absl::StrCat("RandomResizedCrop, ", size),
          absl::StrCat("CenterCrop, ", size, ", num_crops: ", random.Integer(1, 2)),
          absl::StrCat("RandomCrop, pad_if_needed: true, padding: [9, 2], ", size,
                       ", fill: ", random.Integer(0, 1)),
          "RandomHorizontalFlip",
          "Normalize, mean: [0.1, 0.2, 0.3], std: 0.9"};
      const std::string yaml = absl::StrCat("{name: ", choices[random.Integer(0, 5)], "}");
      chain += yaml;
      folded = Must(Transformed(yaml, folded, seed + step));
      stepwise = Must(Transformed(yaml, stepwise, seed + step));
      Must(Materialize(std::get<Picture>(stepwise.fields["video"])));
    }
    const Tensor a = Pixels(folded);
    const Tensor b = Pixels(stepwise);
    ASSERT_EQ(a.shape(), b.shape());
    ASSERT_TRUE(std::ranges::equal(a.values<float>(), b.values<float>(),
                                   [](float x, float y) { return std::abs(x - y) < 1e-4; }))
        << "seed " << seed << chain;
  }
}

TEST(ComposeTest, TheUsualChainTouchesPixelsOnce) {
  struct Probe : PixelSource {
    PixelFormat format() const override { return {.size = {720, 1280}}; }
    absl::Status Decode(Targets targets, internal::RenderPass&) const override {
      for (const FrameTarget& target : targets) {
        recipes.push_back(*target.recipe);
        FF_RETURN_IF_ERROR(target.Filled());
      }
      return absl::OkStatus();
    }
    mutable std::vector<PixelRecipe> recipes;
  };
  const auto source = std::make_shared<Probe>();
  PixelsAfter(
      "[{name: Resize, size: 256}, {name: RandomCrop, size: 224}, RandomHorizontalFlip, "
      "VideoToTensor, {name: Normalize, mean: 0.5, std: 0.5}]",
      {{{"video", Picture::Clip(source, {0})}}});
  ASSERT_EQ(source->recipes.size(), 1);
  EXPECT_EQ(source->recipes[0].canvas, (Size{224, 224}));
  EXPECT_EQ(source->recipes[0].dtype, DType::kFloat32);
}

// Two objects on a 20x40 picture, each with a mask that fills its box.
Sample Annotated() {
  Sample sample = CoordinateClip(1, 20, 40);
  const Boxes boxes = {"video", {{0, 0, 8, 6}, {12, 2, 20, 12}}, "objects"};
  const Tensor masks = Must(Tensor::Allocate(DType::kUint8, {2, 20, 40}));
  for (int i = 0; i < 2 * 20 * 40; ++i) {
    const auto [x1, y1, x2, y2] = boxes.corners[i / 800];
    const auto x = static_cast<float>(i % 40);
    const int row = i / 40 % 20;
    masks.values<uint8_t>()[i] =
        x >= x1 && x < x2 && static_cast<float>(row) >= y1 && static_cast<float>(row) < y2;
  }
  sample.fields.insert(
      {{"boxes", boxes},
       {"labels", Rows{ObjectsOf("video"), Tensor::Of(std::vector<int64_t>{7, 9}, {2})}},
       {"masks", Masks{ObjectsOf("video"), Must(PictureOf(masks, Layout::kTHW, true))}}});
  return sample;
}

TEST(ComposeTest, BoxesLabelsAndMasksMoveWithThePixels) {
  const Sample sample =
      Must(Transformed("[{name: CenterCrop, size: [12, 20]}, {name: RandomHorizontalFlip, p: 1}, "
                       "{name: Resize, size: 24}]",
                       Annotated()));
  EXPECT_THAT(std::get<Boxes>(sample.fields.at("boxes")).corners,
              ElementsAre(ElementsAre(20, 0, 36, 16)));
  EXPECT_THAT(LabelsIn(sample), ElementsAre(9));
  const Tensor masks = Must(std::get<Masks>(sample.fields.at("masks")).pixels.Render());
  ASSERT_THAT(masks.shape(), ElementsAre(1, 24, 40));
  for (int i = 0; i < 24 * 40; ++i)
    ASSERT_EQ(masks.values<uint8_t>()[i], i / 40 < 16 && i % 40 >= 20 && i % 40 < 36) << i;
}

TEST(ComposeTest, KeysChoosePicturesAndAllShareOneDraw) {
  Sample pair = CoordinateClip(1, 30, 30);
  pair.fields.insert({"other", pair.fields.at("video")});
  const Sample both = Must(Transformed("{name: RandomCrop, size: 4}", pair, 3));
  EXPECT_EQ(OriginOf(Pixels(both), 0, 0), OriginOf(Pixels(both, "other"), 0, 0));
  const Sample one =
      Must(Transformed("{name: RandomCrop, size: 4, input_key: other, output_key: small}", pair));
  EXPECT_EQ(Pixels(one, "other").shape()[1], 30);
  EXPECT_EQ(Pixels(one, "small").shape()[1], 4);
  EXPECT_TRUE(Fails(Transformed("{name: RandomCrop, size: 4, input_key: img}", pair), kInvalid,
                    "no 'img'"));
}

}  // namespace
}  // namespace framefeed::test

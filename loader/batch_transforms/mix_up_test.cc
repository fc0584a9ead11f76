#include <numeric>

#include "framefeed/core/config/registry.h"
#include "framefeed/pipeline/batch_transform.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

using ::testing::FloatNear;

// Three clips of three classes. Every value of a clip is its label.
Batch FlatClips(Layout layout) {
  const PictureForm form = {
      .layout = layout, .is_clip = true, .frames_per_view = 2, .size = {6, 8}};
  Shape shape = form.shape();
  shape.insert(shape.begin(), 3);
  const Tensor clips = Must(Tensor::Allocate(DType::kFloat32, shape));
  for (int row = 0; row < 3; ++row) std::ranges::fill(clips.Row(row).values<float>(), row);
  return {.tensors = {{"video", clips}, {"label", Tensor::Of(std::vector<int64_t>{0, 1, 2}, {3})}},
          .meta = std::vector<Fields>(3),
          .pictures = {{"video", form}},
          .class_count = 3};
}

absl::StatusOr<Batch> Mixed(std::string_view keys, Batch batch, uint64_t seed = 0) {
  FF_ASSIGN_OR_RETURN(const auto mix,
                      Registry<BatchTransform>::Parse(absl::StrCat("{name: MixUp, ", keys, "}")));
  FF_RETURN_IF_ERROR(mix->Apply(batch, Random(seed)));
  return batch;
}

TEST(MixUpTest, EachLabelWeighsAsMuchAsItsPixels) {
  int cuts = 0;
  for (int seed = 0; seed < 200; ++seed) {
    const Layout layout = std::array{Layout::kTHWC, Layout::kTCHW, Layout::kCTHW}[seed % 3];
    const Batch batch = Must(Mixed("alpha: 0.8, cutmix_alpha: 1", FlatClips(layout), seed));
    for (int row = 0; row < 3; ++row) {
      const std::span<float> pixels = batch.tensors.at("video").Row(row).values<float>();
      const std::span<float> soft = batch.tensors.at("soft_label").Row(row).values<float>();
      EXPECT_NEAR(std::reduce(pixels.begin(), pixels.end(), 0.0) / pixels.size(),
                  soft[1] + 2 * soft[2], 1e-5);
      EXPECT_NEAR(soft[0] + soft[1] + soft[2], 1, 1e-6);
      cuts += row == 0 && (pixels[0] == 0 || pixels[0] == 2) ? 1 : 0;
    }
  }
  EXPECT_NEAR(cuts, 100, 25);
}

TEST(MixUpTest, OutsideItsEpochsItOnlySmooths) {
  Batch clips = FlatClips(Layout::kCTHW);
  clips.context.epoch = 5;
  const Batch batch = Must(Mixed("epochs: 5, label_smoothing: 0.2, num_classes: 4", clips));
  EXPECT_THAT(ValuesOf<float>(batch.tensors.at("video").Row(0)), ::testing::Each(0));
  EXPECT_THAT(ValuesOf<float>(batch.tensors.at("soft_label").Row(0)),
              ::testing::Pointwise(FloatNear(1e-6), {0.85F, 0.05F, 0.05F, 0.05F}));
}

TEST(MixUpTest, SeveralLabelsAreSmoothedEachOnItsOwn) {
  Batch batch = FlatClips(Layout::kCTHW);
  batch.tensors["labels"] = Tensor::Of(std::vector<float>{1, 0, 1, 1, 0, 0}, {3, 2});
  batch = Must(Mixed("p: 0, label_smoothing: 0.5", batch));
  EXPECT_THAT(ValuesOf<float>(batch.tensors.at("soft_label")),
              ElementsAre(0.75, 0.25, 0.75, 0.75, 0.25, 0.25));
}

TEST(MixUpTest, SaysWhatTheBatchLacks) {
  Batch batch = FlatClips(Layout::kCTHW);
  EXPECT_TRUE(Fails(Mixed("num_classes: 2", batch), kInvalid, "the label 2"));
  EXPECT_TRUE(Fails(Mixed("input_key: label", batch), kInvalid, "no picture 'label'"));
  batch.class_count = 0;
  EXPECT_TRUE(Fails(Mixed("", batch), kInvalid, "set num_classes"));
  batch.tensors["video"] = batch.tensors.at("video").Row(0);
  EXPECT_TRUE(Fails(Mixed("", batch), kInvalid, "put MixUp before"));
}

}  // namespace
}  // namespace framefeed::test

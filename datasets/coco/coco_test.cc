#include <algorithm>
#include <set>

#include "framefeed/core/config/registry.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/decode/label_png.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

// Image 1 has a cat, a dog and a crowd; 2 has nothing; 3 is small.
absl::StatusOr<std::shared_ptr<const Dataset>> Open(std::string_view options) {
  for (const auto& [name, height] : {std::pair{"a.png", 40}, {"b.png", 80}, {"c.png", 20}}) {
    const Tensor pixels = Must(Tensor::Allocate(DType::kUint8, {height, 60}));
    std::ranges::fill(pixels.values<uint8_t>(), 100);
    Must(WritePng(ScratchPath(name), pixels));
  }
  const std::string path = WriteScratch("c.json", R"({
    "images": [{"id": 1, "file_name": "a.png", "height": 40, "width": 60}, {"id": 2, "file_name": "b.png"},
               {"id": 3, "file_name": "c.png", "height": 20, "width": 60}],
    "categories": [{"id": 8, "name": "dog", "skeleton": [[1, 2], [1, 9]]}, {"id": 0, "name": "cat"}, {"id": 5, "name": "emu"}],
    "annotations": [{"image_id": 1, "category_id": 0, "bbox": [10, 5, 20, 10], "segmentation": [[10, 5, 30, 5, 30, 15, 10, 15]]},
                    {"image_id": 1, "category_id": 8, "bbox": [0, 0, 9, 9], "iscrowd": 1},
                    {"image_id": 1, "category_id": 8, "bbox": [1, 1, 2, 2], "keypoints": [1, 1, 2, 1e6, 4, 1]},
                    {"image_id": 3, "category_id": 8, "bbox": [1, 1, 2, 2]}]})");
  const char* const order = options.starts_with("classes") ? "" : "classes: as_listed, ";
  return Registry<Dataset>::Parse(
      absl::StrCat("{name: Coco, annotations: ", path, ", ", order, options, "}"));
}

Sample SampleOf(const Dataset& coco, int64_t index = 0, uint64_t seed = 0) {
  Sample sample = Must(coco.Load({.index = index, .random = Random(seed)}));
  Must(sample.final_step(sample));
  return sample;
}

std::vector<int64_t> Numbers(const Sample& sample, const char* key) {
  return ValuesOf<int64_t>(*TensorIn(sample.fields.at(key)));
}

TEST(CocoTest, ScalesFlipsNormalisesAndPads) {
  const Sample sample = SampleOf(*Must(
      Open("scales: [80, 500], flip_ratio: 1, mean: 50, std: 25, size_divisor: 32, debug: true")));
  EXPECT_THAT(Numbers(sample, "image_size"), ElementsAre(80, 120));
  const Tensor image = Must(std::get<Picture>(sample.fields.at("image")).Render());
  ASSERT_THAT(image.shape(), ElementsAre(3, 96, 128));
  EXPECT_THAT(ValuesOf<float>(image.Row(2).Row(79).Rows(119, 2)),
              ElementsAre(::testing::FloatEq(2), 0));
  EXPECT_THAT(std::get<Boxes>(sample.fields.at("boxes")).corners[0], ElementsAre(60, 10, 100, 30));
  EXPECT_THAT(Numbers(sample, "labels"), ElementsAre(2, 1));
  EXPECT_EQ(std::get<Boxes>(sample.fields.at("crowd_boxes")).corners.size(), 1);
  const Tensor masks = Must(std::get<Masks>(sample.fields.at("masks")).pixels.Render());
  ASSERT_THAT(masks.shape(), ElementsAre(2, 96, 128));
  EXPECT_EQ(std::ranges::count(masks.values<uint8_t>(), 1), 40 * 20);
  EXPECT_THAT(ValuesOf<uint8_t>(masks.Row(0).Row(10).Rows(59, 2)), ElementsAre(0, 1));
  EXPECT_THAT(std::get<Tensor>(sample.meta.at("drawing")).shape(), ElementsAre(40, 60, 3));
}

TEST(CocoTest, FiltersAndLabels) {
  EXPECT_EQ(Must(Open(""))->table().size(), 1);
  EXPECT_THAT(Must(Open("keep_empty: true, min_size: 0"))->table().AspectGroups(),
              ElementsAre(1, 0, 1));
  EXPECT_THAT(Must(std::get<Masks>(SampleOf(*Must(Open("keep_empty: true")), 1).fields.at("masks"))
                       .pixels.Render())
                  .shape(),
              ElementsAre(0, 80, 60));
  const auto cats = Must(Open("classes: [emu, cat], with_mask: false, with_crowd: false"));
  EXPECT_THAT(cats->table().classes(), ElementsAre("background", "emu", "cat"));
  EXPECT_THAT(cats->table().category_ids(), ElementsAre("", "5", "0"));
  EXPECT_THAT(Numbers(SampleOf(*cats), "labels"), ElementsAre(2));
  EXPECT_EQ(SampleOf(*cats).fields.count("masks") + SampleOf(*cats).fields.count("crowd_boxes"), 0);
  EXPECT_TRUE(Fails(Open("classes: [cot]"), kInvalid, "no category 'cot'; did you mean 'cat'?"));
  EXPECT_TRUE(Fails(Open("classes: [cat], min_size: 50"), kInvalid,
                    "1 have no annotation, 1 have only crowds"));
}

TEST(CocoTest, ScalesAreARangeOrAList) {
  const auto heights = [](std::string_view options) {
    const auto coco = Must(Open(options));
    std::set<int64_t> seen;
    for (int seed = 0; seed < 40; ++seed)
      seen.insert(Numbers(SampleOf(*coco, 0, seed), "image_size")[0]);
    return seen;
  };
  EXPECT_THAT(heights("scales: [[99, 10], [99, 12]]"), ElementsAre(10, 11, 12));
  EXPECT_THAT(heights("scales: [[99, 10], [99, 12]], scale_mode: value"), ElementsAre(10, 12));
  EXPECT_THAT(heights("scales: [[99, 10], [99, 14], [30, 30]]"), ElementsAre(10, 14, 20));
  EXPECT_TRUE(Fails(Open("scales: [99, 10, 99]"), kInvalid, "needs pairs"));
}

TEST(CocoTest, TestModeHasEveryViewWithItsProposals) {
  // NumPy wrote it, deflated: float32 rows, no rows, and int64 rows stored by column.
  const std::string proposals = "datasets/coco/sample_proposals.npz";
  const auto coco =
      Must(Open("test_mode: true, scales: [[60, 60], [120, 120]], flip_ratio: 0.1, max_proposals: "
                "1, proposals: " +
                proposals));
  ASSERT_EQ(coco->table().size(), 12);
  const auto corners = [&](int64_t index) {
    return std::get<Boxes>(SampleOf(*coco, index).fields.at("proposals")).corners;
  };
  EXPECT_THAT(corners(0), ElementsAre(ElementsAre(1, 2, 11, 12)));
  EXPECT_THAT(corners(3), ElementsAre(ElementsAre(98, 4, 118, 24)));
  EXPECT_TRUE(corners(4).empty());
  EXPECT_THAT(corners(8), ElementsAre(ElementsAre(2, 4, 6, 8)));
  EXPECT_THAT(ValuesOf<float>(*TensorIn(SampleOf(*coco).fields.at("proposal_scores"))),
              ElementsAre(0.5));
  EXPECT_FALSE(SampleOf(*coco).fields.contains("boxes"));
  EXPECT_TRUE(
      Fails(Open("proposals: " + WriteScratch("cut.npz", Contents(proposals).substr(0, 200))),
            kDataLoss, "cut.npz: it is not a ZIP"));
}

}  // namespace
}  // namespace framefeed::test

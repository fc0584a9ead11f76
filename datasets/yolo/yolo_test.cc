#include <algorithm>
#include <tuple>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/flat_png.h"

namespace framefeed::test {
namespace {

// A dataset of one 40x20 image with these labels.
Registry<Dataset>::Result Open(std::string_view labels, std::string_view data = "nc: 2",
                               std::string_view keys = "") {
  WriteLevels("set/images/a.png", {20, 40}, 100);
  WriteScratch("set/labels/a.txt", labels);
  const std::string file = WriteScratch("set/data.yaml", absl::StrCat("train: images\n", data));
  return Registry<Dataset>::Parse(absl::StrCat("{name: Yolo, data: ", file, ", ", keys, "}"));
}

Fields FieldsOf(const Registry<Dataset>::Result& dataset) {
  return Must(Must(dataset)->Load({.index = 0})).fields;
}

TEST(YoloTest, BoxesAreCornersInPixelsWithoutRepeatsAndEmptyOnes) {
  const internal::WarningCollector collector;
  const Fields fields = FieldsOf(
      Open("1 0.5 0.5 0.5 0.25\r\n\r\n0\t.25 .25 .5 .5\r1.0 0.50 0.5 0.5 0.25\n0 0 0 0 0"));
  EXPECT_THAT(std::get<Boxes>(fields.at("boxes")).corners,
              ElementsAre(ElementsAre(10, 7.5, 30, 12.5), ElementsAre(0, 0, 20, 10)));
  EXPECT_THAT(ValuesOf<int64_t>(*TensorIn(fields.at("labels"))), ElementsAre(1, 0));
  EXPECT_FALSE(fields.contains("masks"));
  ASSERT_EQ(collector.warnings().size(), 2);
  EXPECT_THAT(collector.warnings()[0].message, HasSubstr("line 4 repeats line 1"));
}

TEST(YoloTest, APolygonGivesItsBoxAndMask) {
  const Fields fields = FieldsOf(Open("0 0.25 0.25 0.5 0.25 0.5 0.5 0.25 0.5"));
  EXPECT_THAT(std::get<Boxes>(fields.at("boxes")).corners, ElementsAre(ElementsAre(10, 5, 20, 10)));
  const Tensor mask = Must(std::get<Masks>(fields.at("masks")).pixels.Render());
  EXPECT_EQ(std::ranges::count(mask.values<uint8_t>(), 1), 50);
  EXPECT_EQ(mask.values<uint8_t>()[5 * 40 + 10], 1);
}

TEST(YoloTest, KeypointsAlwaysHaveAVisibility) {
  const Fields fields = FieldsOf(
      Open("0 0.5 0.5 1 1 0.25 0.5 -1 -1", "names: [a]\nkpt_shape: [2, 2]\nflip_idx: [1, 0]"));
  const auto& keypoints = std::get<Keypoints>(fields.at("keypoints"));
  EXPECT_THAT(ValuesOf<float>(keypoints.points), ElementsAre(10, 10, 1, 0, 0, 0));
  EXPECT_THAT(keypoints.mirrored, ElementsAre(1, 0));
}

TEST(YoloTest, NamesStayAsTheyAreWrittenAndClassesChooses) {
  constexpr char kRows[] = "0 .5 .5 .1 .1\n2 .5 .5 .2 .2\n1 .5 .5 .3 .3";
  constexpr char kNames[] = "names: {2: no, 0: 007, 1: 1.50}";
  EXPECT_THAT(Must(Open(kRows, kNames))->table().classes(), ElementsAre("007", "1.50", "no"));
  const Fields fields = FieldsOf(Open(kRows, kNames, "classes: [no, 007]"));
  EXPECT_THAT(ValuesOf<int64_t>(*TensorIn(fields.at("labels"))), ElementsAre(1, 0));
}

TEST(YoloTest, MistakesAreNamed) {
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"\n2 .5 .5 .1 .1", "nc: 2", "a.txt: line 2: its class is 2"},
      {"0 20 10 4 4", "nc: 2", "the coordinate 20 is not a share"},
      {"0 0,5 0,5 0,1 0,1", "nc: 2", "write decimals with a point"},
      {"0 nan .5 .1 .1", "nc: 2", "'nan' is not a number"},
      {"0 .5 .5 .1 .1 .9", "nc: 2", "confidence"},
      {"0", "nc: 2", "it has 0 numbers after its class"},
      {"0 .5 .5 .1 .1 .5 .5 2", "nc: 2", "keypoints need kpt_shape"},
      {"0 .5 .5 .1 .1 .5 .5 .52 .48", "nc: 2", "look like a box and its keypoints"},
      {"0 .5 .5 .1 .1", "nc: 2\nkpt_shape: [1, 3]", "kpt_shape [1, 3] make 7"},
      {"", "nc: 2\nkpt_shape: [2, 3]\nflip_idx: [1, 1]", "each number from 0 to 1 once"},
      {"", "nc: 2\nnames: [a]", "data.yaml: line 2: nc is 2, but there are 1 names"},
      {"", "names: {1: a, 2: b}", "from 0 to 1, not '2'"},
      {"", "names: a", "names must be a list"},
      {"", "nc: 2\ntrain: other", "'train' is given twice"},
      {"", "names: [", "not valid YAML"},
      {"", "", "neither names nor nc"}};
  for (const auto& [labels, data, message] : cases)
    EXPECT_TRUE(Fails(Open(labels, data), kInvalid, message));
  EXPECT_TRUE(Fails(Open("", "nc: 2", "split: val"), kInvalid, "set split to one of train"));
}

}  // namespace
}  // namespace framefeed::test

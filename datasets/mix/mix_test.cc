#include "framefeed/core/config/registry.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/flat_png.h"

namespace framefeed::test {
namespace {

Registry<Dataset>::Result MixOf(std::string_view first_keys, std::string_view second_keys) {
  for (const char* name : {"a/dog/1.png", "b/cat/1.png", "b/dog/1.png", "b/dog/2.png"})
    WriteLevels(name, {4, 6}, 0);
  return Registry<Dataset>::Parse(absl::StrCat(
      "{name: Mix, parts: [{dataset: {name: Images, root: ", ScratchPath("a"), "}, ", first_keys,
      "}, {dataset: {name: Images, root: ", ScratchPath("b"), "}, ", second_keys, "}]}"));
}

TEST(MixTest, ClassesOfOneNameGetOneLabel) {
  const auto mix = Must(MixOf("", "transforms: [{name: CenterCrop, size: 2}]"));
  EXPECT_THAT(mix->table().classes(), ElementsAre("dog", "cat"));
  const std::vector<int64_t> labels = Must(mix->table().Labels());
  EXPECT_THAT(labels, ElementsAre(0, 1, 0, 0));
  for (int64_t index = 0; index < mix->table().size(); ++index) {
    const Sample sample = Must(mix->Load({.index = index}));
    EXPECT_EQ(std::get<int64_t>(sample.fields.at("label")), labels[index]);
    EXPECT_EQ(std::get<int64_t>(sample.fields.at("part")), index > 0);
    EXPECT_EQ(std::get<Picture>(sample.fields.at("image")).size().width, index > 0 ? 2 : 6);
  }
}

TEST(MixTest, AWeightIsSharedAmongItsPartsSamples) {
  EXPECT_THAT(Must(MixOf("weight: 1", "weight: 6"))->table().Weights(), ElementsAre(1, 2, 2, 2));
  EXPECT_TRUE(Must(MixOf("", ""))->table().Weights().empty());
  EXPECT_TRUE(Fails(MixOf("weight: 1", ""), kInvalid, "every part a weight"));
}

}  // namespace
}  // namespace framefeed::test

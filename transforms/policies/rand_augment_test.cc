#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandAugmentTest, TheFramesOfAClipShareOneDraw) {
  Sample twice = CoordinateClip(1, 20, 30);
  const Tensor frame = Pixels(twice);
  std::get<Picture>(twice.fields.at("video")).SelectFrames(std::vector<int64_t>{0, 0});
  int changed = 0;
  for (int seed = 0; seed < 50; ++seed) {
    const Tensor clip =
        PixelsAfter("{name: RandAugment, policy: rand-m7-n4-mstd0.5-inc1}", twice, seed);
    EXPECT_EQ(BytesOf(clip.Row(0)), BytesOf(clip.Row(1)));
    changed += BytesOf(clip.Row(0)) != BytesOf(frame) ? 1 : 0;
  }
  EXPECT_GT(changed, 40);
}

TEST(RandAugmentTest, SaysWhatIsWrongWithItsKeys) {
  const std::pair<const char*, const char*> cases[] = {
      {"policy: augmix-m5", "start with 'rand'"},   {"policy: rand-m9-t3a", "'t3a'"},
      {"policy: rand-n1.5", "whole number"},        {"policy: rand-p2", "up to 1"},
      {"policy: rand-m", "must be a number"},       {"policy: rand, num_ops: 3", "leave those out"},
      {"magnitude: 31", "below num_magnitude_bins"}};
  for (const auto& [keys, message] : cases)
    EXPECT_TRUE(Fails(Transformed(absl::StrCat("{name: RandAugment, ", keys, "}"), GreyRow({0})),
                      kInvalid, message));
}

}  // namespace
}  // namespace framefeed::test

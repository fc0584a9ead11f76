#include "framefeed/datasets/vos/mask_numbers.h"

#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

using internal::MaskNumbers;

absl::StatusOr<std::vector<int64_t>> Frames(const std::vector<std::string>& stems, int64_t frames,
                                            MaskNumbers::Stated stated = {}) {
  FF_ASSIGN_OR_RETURN(const MaskNumbers numbers, MaskNumbers::Of("m", stems, frames, stated));
  std::vector<int64_t> result;
  for (const std::string& stem : stems) result.push_back(numbers.FrameOf(stem).value_or(-1));
  return result;
}

TEST(MaskNumbersTest, NamesThatLeaveNoDoubt) {
  EXPECT_THAT(Must(Frames({"00000"}, 9)), ElementsAre(0));
  EXPECT_THAT(Must(Frames({"0", "1", "2"}, 3)), ElementsAre(0, 1, 2));
  EXPECT_THAT(Must(Frames({"1", "2", "3"}, 3)), ElementsAre(0, 1, 2));
  EXPECT_THAT(Must(Frames({"cam2_000_gt", "cam2_005_gt"}, 9)), ElementsAre(0, 5));
}

TEST(MaskNumbersTest, DoubtNamesTheKeyThatSettlesIt) {
  for (const std::vector<std::string>& stems : {std::vector<std::string>{"1"}, {"5", "8"}})
    EXPECT_TRUE(Fails(Frames(stems, 9), kInvalid, "set first_frame_number"));
  EXPECT_THAT(Must(Frames({"5", "8"}, 9, {.first = 0})), ElementsAre(5, 8));
  EXPECT_THAT(Must(Frames({"5", "8"}, 9, {.first = 1})), ElementsAre(4, 7));
  EXPECT_TRUE(Fails(Frames({"0", "1", "2"}, 4), kInvalid, "set frames_per_number"));
  EXPECT_THAT(Must(Frames({"0", "1", "2"}, 9, {.step = 1})), ElementsAre(0, 1, 2));
  EXPECT_THAT(Must(Frames({"1", "2", "3"}, 9, {.first = 1, .step = 4})), ElementsAre(0, 4, 8));
}

TEST(MaskNumbersTest, EachMaskNeedsAFrameOfItsOwn) {
  EXPECT_TRUE(Fails(Frames({"0", "9"}, 9), kInvalid, "m: the mask '9' would be for frame 9"));
  EXPECT_TRUE(Fails(Frames({"0", "3"}, 9, {.first = 1}), kInvalid, "'0' would be for frame -1"));
  EXPECT_TRUE(Fails(Frames({"0", "00"}, 9), kInvalid, "have one number"));
  EXPECT_TRUE(Fails(Frames({"0_obj1", "1_obj1"}, 9), kInvalid, "differ in more than"));
  for (const char* stem : {"first", "0.25", "99999999999"})
    EXPECT_TRUE(Fails(Frames({stem}, 9), kInvalid, "has no frame's number"));
}

}  // namespace
}  // namespace framefeed::test

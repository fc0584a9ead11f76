#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(DuringEpochsTest, AppliesFromTheFirstEpochUntilBeforeTheLast) {
  const auto widths = [](std::string_view epochs) {
    std::vector<int> all;
    for (int epoch = 0; epoch < 4; ++epoch) {
      Sample sample = CoordinateImage(2, 2);
      sample.context.epoch = epoch;
      const std::string yaml = absl::StrCat("{name: DuringEpochs, epochs: ", epochs,
                                            ", transforms: [{name: CenterCrop, size: 1}]}");
      all.push_back(SizeIn(Must(Transformed(yaml, sample))).width);
    }
    return all;
  };
  EXPECT_THAT(widths("2"), ElementsAre(1, 1, 2, 2));
  EXPECT_THAT(widths("[1, 3]"), ElementsAre(2, 1, 1, 2));
}

}  // namespace
}  // namespace framefeed::test

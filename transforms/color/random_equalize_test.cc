#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomEqualizeTest, SpreadsEquallyCommonLevelsEvenly) {
  std::vector<uint8_t> levels;
  for (int i = 0; i < 4 * 85; ++i) levels.push_back(10 + i % 4);
  const std::vector<int> after = LevelsAfter("{name: RandomEqualize, p: 1}", GreyRow(levels));
  EXPECT_THAT(std::span(after).first(4), ElementsAre(0, 85, 170, 255));
  EXPECT_THAT(LevelsAfter("{name: RandomEqualize, p: 1}", GreyRow({7, 7})), ElementsAre(7, 7));
}

}  // namespace
}  // namespace framefeed::test

#include "framefeed/tests/support/tables.h"

namespace framefeed::test {
namespace {

TEST(GroupByAspectRatioTest, NoBatchOfAnyRankMixesGroups) {
  Listed table(9);
  EXPECT_TRUE(Fails(table.Bind("GroupByAspectRatio"), kInvalid, "lists its sizes"));
  table.groups = {1, 1, 0, 1, 0, 1, 1, 1, 0};
  const Arrangement epoch =
      Must(table.Bind("GroupByAspectRatio", {.batch_size = 2}))->Arrange(Random(3), 2);
  EXPECT_THAT(VisitsOf(epoch, 9), ::testing::Each(::testing::Ge(1)));
  for (int64_t place = 0; place < epoch.size; ++place)
    EXPECT_EQ(table.groups[epoch.IndexAt(place)],
              table.groups[epoch.IndexAt(place / 4 * 4 + place % 2)]);
}

}  // namespace
}  // namespace framefeed::test

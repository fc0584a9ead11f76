#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

using ::testing::Key;

TEST(SelectTest, KeepsWhatItNames) {
  const Sample sample = {.fields = {{"a", 1.0}, {"b", 2.0}}, .meta = {{"x", 3.0}, {"y", 4.0}}};
  const Sample kept = Must(Transformed("{name: Select, keys: b, meta_keys: y}", sample));
  EXPECT_THAT(kept.fields, ElementsAre(Key("b")));
  EXPECT_THAT(kept.meta, ElementsAre(Key("y")));
  EXPECT_TRUE(Must(Transformed("{name: Select, keys: b}", sample)).meta.empty());
  EXPECT_EQ(Must(Transformed("{name: Select, keys: [b, meta]}", sample)).meta.size(), 2);
  EXPECT_TRUE(Fails(Transformed("{name: Select, keys: c}", sample), kInvalid, "no 'c'"));
  EXPECT_TRUE(Fails(Transformed("{name: Select, keys: a, meta_keys: z}", sample), kInvalid,
                    "meta has no 'z'"));
}

}  // namespace
}  // namespace framefeed::test

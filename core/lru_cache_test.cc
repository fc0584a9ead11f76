#include "framefeed/core/lru_cache.h"

#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

TEST(LruCacheTest, DropsTheLeastRecentlyUsed) {
  LruCache<int, int> cache;
  for (const int key : {1, 2}) cache.Insert(key, std::make_shared<int>(key), 5, 10);
  ASSERT_NE(cache.Find(1), nullptr);
  cache.Insert(3, std::make_shared<int>(3), 5, 10);
  EXPECT_EQ(cache.Find(2), nullptr);
  EXPECT_EQ(*cache.Find(1), 1);
}

}  // namespace
}  // namespace framefeed::test

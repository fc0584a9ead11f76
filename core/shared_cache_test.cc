#include "framefeed/core/shared_cache.h"

#include <atomic>
#include <latch>
#include <thread>

#include "framefeed/core/threads/interrupt.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

struct Numbered {
  int64_t bytes() const { return 10; }
  int number = 0;
};
using MadeNumber = absl::StatusOr<std::shared_ptr<const Numbered>>;

int NumberFrom(const internal::SharedCache& cache, const std::string& key, int if_absent) {
  const auto make = [&]() -> MadeNumber { return std::make_shared<Numbered>(if_absent); };
  return Must(cache.Get(key, make))->number;
}

TEST(SharedCacheTest, ManyThreadsMakeAValueOnce) {
  const internal::SharedCache cache(100);
  std::atomic<int> made = 0;
  std::latch started(8);
  const auto make = [&]() -> MadeNumber {
    started.wait();
    return std::make_shared<Numbered>(++made);
  };
  std::vector<std::jthread> threads;
  for (int i = 0; i < 8; ++i) {
    threads.emplace_back([&] {
      started.count_down();
      EXPECT_EQ(Must(cache.Get("a", make))->number, 1);
    });
  }
  threads.clear();
  EXPECT_EQ(made, 1);
}

TEST(SharedCacheTest, KeepsToItsBudgetAndKeepsNoError) {
  const internal::SharedCache cache(100, /*least_bytes=*/50);
  EXPECT_TRUE(
      Fails(cache.Get("a", []() -> MadeNumber { return DataLoss("torn"); }), kDataLoss, "torn"));
  for (const char* key : {"a", "b", "c"}) EXPECT_EQ(NumberFrom(cache, key, 1), 1);
  EXPECT_EQ(NumberFrom(cache, "b", 2), 1);
  EXPECT_EQ(NumberFrom(cache, "a", 2), 2);
}

TEST(SharedCacheTest, AWaitCanBeInterruptedAndAMakerNeverWaitsForItself) {
  const internal::SharedCache cache(100);
  const auto make = [&]() -> MadeNumber {
    std::jthread([&] {
      const InterruptScope scope([] { return true; });
      EXPECT_TRUE(
          absl::IsCancelled(cache.Get("a", []() -> MadeNumber { return nullptr; }).status()));
    }).join();
    return std::make_shared<Numbered>(NumberFrom(cache, "a", 3));
  };
  EXPECT_EQ(Must(cache.Get("a", make))->number, 3);
}

}  // namespace
}  // namespace framefeed::test

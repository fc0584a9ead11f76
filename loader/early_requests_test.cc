#include <map>
#include <mutex>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/options.pb.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/loader/loader.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

constexpr int64_t kSize = 500;

struct Heard {
  std::map<int64_t, int> expected;  // How often, by index.
  std::map<int64_t, int> loaded;
  int expected_too_late = 0;
} heard;
std::mutex heard_mutex;

class Listener final : public Dataset, public Table {
 public:
  explicit Listener(const FreeFormOptions&) {}

  const Table& table() const override { return *this; }
  int64_t size() const override { return kSize; }
  std::string NameOf(int64_t index) const override { return absl::StrCat(index); }

  void WillLoad(const Request& request) const override {
    const int64_t index = request.index;
    const std::lock_guard lock(heard_mutex);
    ++heard.expected[index];
    heard.expected_too_late += heard.loaded.contains(index);
  }

  absl::StatusOr<Sample> Load(const Request& request) const override {
    const std::lock_guard lock(heard_mutex);
    ++heard.loaded[request.index];
    return Sample{{{"number", request.index}}};
  }
};

FRAMEFEED_REGISTER(Dataset, "Listener", Listener, FreeFormOptions);

Loader LoaderWith(std::string_view keys) {
  heard = {};
  return Must(Loader::Create(Must(ParseLoaderConfig(absl::StrCat(
      "{dataset: Listener, shuffle: true, prefetch_next_epoch: false, ", keys, "}")))));
}

void RunEpoch(Loader& loader) {
  for (const auto epoch = loader.StartEpoch(); Must(epoch->Next());) {
  }
}

TEST(EarlyRequestsTest, TellsOfEachOfARanksVisitsOnceAndBeforeItIsLoaded) {
  for (const char* keys :
       {"threads: 1", "threads: 8, batch_size: 3", "threads: 4, batch_size: 200",
        "threads: 2, batch_size: 4, repeats: {count: 2}", "threads: 2, rank: 1, world_size: 2"}) {
    SCOPED_TRACE(keys);
    Loader loader = LoaderWith(keys);
    RunEpoch(loader);
    EXPECT_EQ(heard.expected_too_late, 0);
    EXPECT_GT(heard.expected.size(), heard.loaded.size() / 2);
    for (const auto& [index, times] : heard.expected) {
      EXPECT_EQ(times, 1);
      EXPECT_TRUE(heard.loaded.contains(index));
    }
  }
}

TEST(EarlyRequestsTest, LooksSixtyFourVisitsAhead) {
  Loader loader = LoaderWith("threads: 1, prefetch: 0");
  Must(loader.StartEpoch()->Next());
  EXPECT_EQ(heard.expected.size(), 64);
}

}  // namespace
}  // namespace framefeed::test

#include "framefeed/pipeline/schedule.h"

#include <algorithm>
#include <deque>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/options.pb.h"
#include "framefeed/pipeline/config_file.h"
#include "framefeed/pipeline/pipeline.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

using internal::Position;
using internal::Schedule;

// Every seventh sample is bad.
class Numbers final : public Dataset, public Table {
 public:
  explicit Numbers(const FreeFormOptions&) {}

  const Table& table() const override { return *this; }
  int64_t size() const override { return 23; }
  std::string NameOf(int64_t index) const override { return absl::StrCat(index); }
  absl::StatusOr<SampleShape> ShapeOf(int64_t index) const override {
    return SampleShape{index % 3 == 0 ? Size{8, 16} : Size{16, 8}};
  }
  absl::StatusOr<Sample> Load(const Request& request) const override {
    if (request.index % 7 == 6) return DataLoss("bad");
    return Sample{
        {{"draw", Random(request.random).Integer(0, 1 << 30)}, {"epoch", request.context.epoch}}};
  }
};

FRAMEFEED_REGISTER(Dataset, "Numbers", Numbers, FreeFormOptions);

// Runs a step's parts on this thread, in a random order.
struct ShuffledTasks final : internal::TaskGroup {
  void Spawn(int64_t count, std::function<void(int64_t)> part) override {
    for (int64_t number = 0; number < count; ++number) parts.emplace_back([=] { part(number); });
  }
  void OnVisit(int64_t) override {}
  void OnDone(internal::StepResult step) override { result = std::move(step); }

  std::deque<std::function<void()>> parts;
  internal::StepResult result;
};

// The numbers of the first batch at a position.
std::vector<int64_t> BatchAt(const std::shared_ptr<const internal::Spec>& spec,
                             const Position& position, Random& random) {
  const internal::Pipeline pipeline(spec);
  const auto tasks = std::make_shared<ShuffledTasks>();
  pipeline.MakeStep(Schedule(spec).PlanOf(position), tasks);
  while (!tasks->parts.empty()) {
    std::swap(tasks->parts[random.Integer(0, std::ssize(tasks->parts) - 1)], tasks->parts.back());
    const std::function<void()> part = std::move(tasks->parts.back());
    tasks->parts.pop_back();
    part();
  }
  std::vector<int64_t> numbers;
  for (const Batch batch = Must(tasks->result.at(0).batch);
       const char* key : {"epoch", "index", "draw"})
    std::ranges::copy(batch.tensors.at(key).values<int64_t>(), std::back_inserter(numbers));
  return numbers;
}

// A worker on another machine has only the config and a state.
TEST(ScheduleTest, AStateAloneGivesTheBatchAtItsPositionInAnyEpoch) {
  Random random(0);
  for (const char* keys :
       {"shuffle: true", "order: Weighted, drop_last: true", "repeats: {count: 3, spread: true}",
        "shuffle: true, rank: 1, world_size: 3, repeats: {count: 2}",
        "order: {name: Buckets, buckets: [{size: [8, 16]}, {size: [16, 8]}]}, world_size: 2"}) {
    SCOPED_TRACE(keys);
    const LoaderConfig config = Must(ParseLoaderConfig(
        absl::StrCat("{dataset: Numbers, batch_size: 4, on_error: replace, ", keys, "}")));
    const auto here = Must(internal::Resolve(config));
    const auto elsewhere = Must(internal::Resolve(config));
    Position position = Must(Schedule(here).Locate({}));
    for (int64_t epoch = 0; epoch < 3; ++epoch, position = Schedule(here).After(position)) {
      ASSERT_GT(position.batches_left(), 1);
      for (; position.batches_left() > 0; position = Schedule::After(position, 1)) {
        const Position found = Must(Schedule(elsewhere).Locate(Schedule::StateAt(position)));
        EXPECT_EQ(found.batches_left(), position.batches_left());
        const std::vector<int64_t> batch = BatchAt(here, position, random);
        EXPECT_EQ(batch.at(0), epoch);
        EXPECT_EQ(BatchAt(elsewhere, found, random), batch);
      }
    }
  }
}

}  // namespace
}  // namespace framefeed::test

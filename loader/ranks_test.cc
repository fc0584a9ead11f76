#include <atomic>
#include <cstdlib>
#include <map>
#include <set>

#include "absl/strings/match.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/core/options.pb.h"
#include "framefeed/loader/loader.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

using Indices = std::vector<int64_t>;

// What the dataset is like, and how often it has been asked.
struct {
  int64_t size = 0;
  int64_t renamed = -1;
  std::map<int64_t, absl::Status> failures;
  std::atomic<int64_t> gets = 0;
} numbers;

class Numbers final : public Dataset, public Table {
 public:
  explicit Numbers(const FreeFormOptions&) {}

  const Table& table() const override { return *this; }
  int64_t size() const override { return numbers.size; }
  std::string NameOf(int64_t index) const override {
    return absl::StrCat(index, index == renamed_ ? "'" : "");
  }
  std::vector<uint8_t> AspectGroups() const override {
    std::vector<uint8_t> groups;
    for (int64_t index = 0; index < size(); ++index) groups.push_back(index % 3 == 0);
    return groups;
  }
  absl::StatusOr<Sample> Load(const Request& request) const override {
    ++numbers.gets;
    if (numbers.failures.contains(request.index)) return numbers.failures.at(request.index);
    return Sample{{{"draw", Random(request.frames_random).Integer(0, 1 << 30)}}};
  }

 private:
  int64_t renamed_ = numbers.renamed;
};

FRAMEFEED_REGISTER(Dataset, "Numbers", Numbers, FreeFormOptions);

absl::StatusOr<Loader> Create(std::string_view keys) {
  return Loader::Create(
      Must(ParseLoaderConfig(absl::StrCat("{dataset: Numbers, shuffle: true, threads: 2, "
                                          " max_error_fraction: 1, ",
                                          keys, "}"))));
}

Loader RankOf(int rank, int ranks, std::string_view keys) {
  Loader loader = Must(Create(absl::StrCat("rank: ", rank, ", world_size: ", ranks, ", ", keys)));
  loader.SetBadSampleHandler([](const BadSample&) {});
  return loader;
}

std::vector<Indices> Batches(Loader& loader, const char* field = "index", size_t most = SIZE_MAX) {
  std::vector<Indices> batches;
  for (const auto epoch = loader.StartEpoch(); batches.size() < most;) {
    const std::optional<Batch> batch = Must(epoch->Next());
    if (!batch) break;
    batches.push_back(ValuesOf<int64_t>(batch->tensors.at(field)));
  }
  return batches;
}

class RanksTest : public ::testing::Test {
 protected:
  void SetUp() override {
    numbers.size = 48;
    numbers.renamed = -1;
    numbers.failures.clear();
  }
};

TEST_F(RanksTest, StayDisjointAndInStepPastBadSamples) {
  for (int64_t index = 0; index < 48; index += 4) numbers.failures[index] = DataLoss("bad");
  for (const char* keys : {"on_error: replace, batch_size: 5", "on_error: skip, batch_size: 1",
                           "on_error: replace, batch_size: 5, drop_last: true"}) {
    std::map<int64_t, int> owners;
    for (int rank = 0; rank < 3; ++rank) {
      Loader loader = RankOf(rank, 3, keys);
      const std::vector<Indices> batches = Batches(loader);
      EXPECT_EQ(std::ssize(batches), RankOf(0, 3, keys).size()) << keys;
      for (const Indices& batch : batches) {
        for (const int64_t index : batch)
          EXPECT_EQ(owners.emplace(index, rank).first->second, rank) << keys;
      }
    }
    if (!absl::StrContains(keys, "drop_last")) {
      EXPECT_EQ(owners.size(), 36);
    }
  }
}

TEST_F(RanksTest, ARankThatIsSetLateGetsTheSameBatches) {
  numbers.size = 23;
  constexpr char kKeys[] = "batch_size: 2";
  Loader late = RankOf(0, 1, kKeys);
  Batches(late);  // Its workers now begin the next epoch, for the only rank.
  Must(late.SetRank(2, 3));
  Loader early = RankOf(2, 3, kKeys);
  early.SetEpoch(1);
  EXPECT_EQ(late.size(), 4);
  EXPECT_EQ(Batches(late), Batches(early));
  EXPECT_TRUE(Fails(late.SetRank(3, 3), kInvalid, "less than world_size"));
}

TEST_F(RanksTest, AnEpochMayBeginWithAnyBatch) {
  numbers.size = 23;
  for (const char* order :
       {"seed: 1", "group_by_aspect_ratio: true", "repeats: {count: 2, spread: true}"}) {
    Loader loader = RankOf(1, 2, absl::StrCat("batch_size: 2, ", order));
    loader.SetEpoch(3);
    const std::vector<Indices> all = Batches(loader);
    for (int64_t first = 0; first < std::ssize(all); ++first) {
      loader.SetEpoch(3);
      Must(loader.SetFirstBatch(first));
      EXPECT_EQ(Batches(loader), std::vector(all.begin() + first, all.end())) << order;
    }
    EXPECT_TRUE(Fails(loader.SetFirstBatch(loader.size()), kOutOfRange, "there is no batch"));
  }
}

TEST_F(RanksTest, EvaluationVisitsEachSampleOnce) {
  for (const int ranks : {1, 2, 5, 11}) {
    numbers.size = 9;
    Indices seen;
    for (int rank = 0; rank < ranks; ++rank) {
      Loader loader = RankOf(rank, ranks, "evaluation: true, batch_size: 2");
      const std::vector<Indices> batches = Batches(loader);
      EXPECT_EQ(std::ssize(batches), loader.size());
      EXPECT_EQ(loader.SaveState().epoch, 1);
      for (const Indices& batch : batches) seen.insert(seen.end(), batch.begin(), batch.end());
    }
    EXPECT_THAT(seen, ::testing::UnorderedElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8));
  }
  EXPECT_TRUE(Fails(Create("evaluation: true, on_error: replace"), kInvalid,
                    "exactly once, which on_error: replace"));
  EXPECT_TRUE(Fails(Create("evaluation: true, drop_last: true"), kInvalid,
                    "exactly once, which drop_last"));
}

TEST_F(RanksTest, AFailingNetworkIsNeverABadSample) {
  for (const absl::Status& failure :
       {Unavailable("reset"), absl::UnauthenticatedError("expired")}) {
    numbers.failures[7] = failure;
    EXPECT_TRUE(Fails(RankOf(0, 1, "on_error: replace, batch_size: 48").StartEpoch()->Next(),
                      failure.code(), "7: "));
  }
}

TEST_F(RanksTest, ResumingRepeatsTheRestAndMakesNothingElse) {
  numbers.failures[5] = numbers.failures[6] = DataLoss("bad");
  for (const char* keys : {"batch_size: 3, on_error: replace",
                           "batch_size: 3, on_error: replace, group_by_aspect_ratio: true",
                           "batch_size: 3, on_error: skip, evaluation: true"}) {
    for (const char* field : {"index", "draw"}) {
      // Its next epoch would add to the count below.
      Loader whole = RankOf(1, 2, absl::StrCat(keys, ", prefetch_next_epoch: false"));
      const std::vector<Indices> expected = Batches(whole, field);
      Loader other_rank = RankOf(0, 2, keys);
      Batches(other_rank, field, 3);
      Loader resumed = RankOf(1, 2, keys);
      Must(resumed.RestoreState(other_rank.SaveState()));
      numbers.gets = 0;
      EXPECT_EQ(Batches(resumed, field), std::vector(expected.begin() + 3, expected.end())) << keys;
      EXPECT_LE(numbers.gets, 3 * (std::ssize(expected) - 3) + 2 * resumed.stats().bad_samples);
    }
  }
}

TEST_F(RanksTest, AnEpochIsCoveredThroughChangesOfTheWorldSize) {
  for (int seed = 0; seed < 30; ++seed) {
    Random random(seed);
    numbers.size = random.Integer(20, 70);
    const std::string keys = absl::StrCat(
        "batch_size: ", random.Integer(1, 3),
        std::array{"", ", evaluation: true", ", group_by_aspect_ratio: true"}[seed % 3]);
    std::multiset<int64_t> seen;
    std::optional<LoaderState> state;
    while (!state || state->epoch == 0) {
      const int ranks = static_cast<int>(random.Integer(1, 4));
      const std::optional<LoaderState> start = state;
      for (int rank = ranks - 1; rank >= 0; --rank) {
        Loader loader = RankOf(rank, ranks, keys);
        if (start) Must(loader.RestoreState(*start));
        for (const Indices& batch : Batches(loader, "index", 4)) {
          seen.insert(batch.begin(), batch.end());
          for (const int64_t index : batch)
            ASSERT_TRUE(seed % 3 < 2 || (index % 3 == 0) == (batch[0] % 3 == 0));
        }
        state = loader.SaveState();
      }
    }
    EXPECT_EQ(std::ssize(std::set(seen.begin(), seen.end())), numbers.size) << "seed " << seed;
    // Padding fills up the last step, and with groups each group's last step too.
    EXPECT_LE(std::ssize(seen) - numbers.size, (std::array{3, 0, 31}[seed % 3])) << "seed " << seed;
  }
}

TEST_F(RanksTest, AStateIsRefusedIfOneNameOfManyDiffers) {
  numbers.size = 5000;
  LoaderState state = RankOf(0, 1, "seed: 1").SaveState();
  numbers.renamed = 4321;
  EXPECT_TRUE(Fails(RankOf(0, 1, "seed: 1").RestoreState(state), kInvalid, "another dataset"));
  numbers.renamed = -1;
  state.place = 5001;
  EXPECT_TRUE(Fails(RankOf(0, 1, "seed: 1").RestoreState(state), kInvalid, "damaged"));
}

TEST_F(RanksTest, ComeFromTorchrunsVariables) {
  unsetenv("RANK");
  unsetenv("WORLD_SIZE");
  EXPECT_EQ(Must(Create("ranks_from_torchrun: true")).size(), 48);
  setenv("RANK", "2", 1);
  EXPECT_TRUE(Fails(Create("ranks_from_torchrun: true"), kInvalid, "they are '2' and ''"));
  setenv("WORLD_SIZE", "4", 1);
  EXPECT_EQ(Must(Create("ranks_from_torchrun: true")).config().rank(), 2);
  EXPECT_EQ(Must(Create("ranks_from_torchrun: true")).size(), 12);
  EXPECT_EQ(Must(Create("seed: 0")).size(), 48);
  EXPECT_TRUE(Fails(Create("ranks_from_torchrun: true, rank: 0"), kInvalid, "leave those out"));
  unsetenv("WORLD_SIZE");
}

TEST_F(RanksTest, OneOfSeveralMustSayWhichBatchesItWants) {
  setenv("WORLD_SIZE", "2", 1);
  const auto first = [](const char* keys) { return Must(Create(keys)).StartEpoch()->Next(); };
  EXPECT_TRUE(Fails(first("seed: 0"), kInvalid, "give `rank` and `world_size`"));
  EXPECT_TRUE(Fails(first("world_size: 2"), kInvalid, "give `rank` as well"));
  EXPECT_TRUE(first("world_size: 1").ok());
  EXPECT_TRUE(first("rank: 0, world_size: 2").ok());
  unsetenv("WORLD_SIZE");
}

}  // namespace
}  // namespace framefeed::test

#include <cmath>
#include <numbers>
#include <set>

#include "framefeed/sampling/orders/rank_share.h"
#include "framefeed/tests/support/tables.h"

namespace framefeed::test {
namespace {

using internal::RankShare;
using Rows = std::vector<int64_t>;

constexpr OrderSettings kDefaults = {.has_batch_size = false};
constexpr double kLimit = 4096;
constexpr char kBySum[] = "{name: Budget, column: tokens, limit: 4096}";
constexpr char kPadded[] = "{name: Budget, column: tokens, limit: 4096, count_padding: true}";

double LogNormal(Random& random, double median, double sigma) {
  const double radius = std::sqrt(-2 * std::log(1 - random.Real()));
  return median * std::exp(sigma * radius * std::cos(2 * std::numbers::pi * random.Real()));
}

double Short(Random& random) { return random.Real(20, 400); }
double Spread(Random& random) { return LogNormal(random, 300, 1); }
double HeavyTailed(Random& random) { return 60 / (1 - random.Real()); }
double UpToTheLimit(Random& random) { return random.Real(1, kLimit); }
double TextAndVideo(Random& random) {
  return random.Real() < 0.7 ? random.Real(20, 200) : random.Real(1000, 3500);
}

Listed TableOf(int64_t count, double (*length)(Random&)) {
  Listed table(count);
  Random random(7);
  for (int64_t row = 0; row < count; ++row)
    table.numbers.push_back(std::min(std::ceil(length(random)), kLimit));
  return table;
}

std::vector<Rows> BatchesOf(const Arrangement& epoch) {
  std::vector<Rows> batches;
  for (int64_t first = 0; const int64_t end : epoch.batch_ends) {
    batches.emplace_back(epoch.indices.begin() + first, epoch.indices.begin() + end);
    first = end;
  }
  return batches;
}

double SumOf(const Rows& rows, const Listed& table) {
  double sum = 0;
  for (const int64_t row : rows) sum += table.numbers[row];
  return sum;
}

double PaddedSumOf(const Rows& rows, const Listed& table) {
  double longest = 0;
  for (const int64_t row : rows) longest = std::max(longest, table.numbers[row]);
  return longest * static_cast<double>(rows.size());
}

std::shared_ptr<const RankShare> ShareOf(const Arrangement& epoch, int64_t place,
                                         const RankShare::Options& options) {
  return Must(RankShare::From({place}, std::make_shared<Arrangement>(epoch), 1, options));
}

Rows RowsAt(const RankShare& share, int64_t step, int64_t count) {
  Rows rows;
  for (int64_t slot = 0; slot < count; ++slot) rows.push_back(share.VisitAt(step, slot).index);
  return rows;
}

TEST(BudgetTest, FillsNineTenthsOfTheLimit) {
  for (const auto length : {Short, Spread, HeavyTailed, UpToTheLimit, TextAndVideo}) {
    for (const int64_t count : {1000, 20'000}) {
      const Listed table = TableOf(count, length);
      const Arrangement epoch = Must(table.Bind(kBySum, kDefaults))->Arrange(Random(1), 1);
      const auto batches = static_cast<double>(epoch.batch_ends.size());
      EXPECT_GT(SumOf(epoch.indices, table) / batches, 0.9 * kLimit) << count;
    }
  }
}

TEST(BudgetTest, CountingPaddingLeavesLittleOfIt) {
  for (const auto length : {Short, Spread, HeavyTailed, UpToTheLimit, TextAndVideo}) {
    const Listed table = TableOf(20'000, length);
    const Arrangement epoch = Must(table.Bind(kPadded, kDefaults))->Arrange(Random(1), 1);
    double padded = 0;
    for (const Rows& rows : BatchesOf(epoch)) padded += PaddedSumOf(rows, table);
    EXPECT_GT(SumOf(epoch.indices, table), 0.95 * padded);
  }
}

TEST(BudgetTest, EveryEpochHasAsManyBatchesWithinTheLimit) {
  for (int64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    Listed table = TableOf(random.Integer(1, 80), seed % 3 == 0 ? UpToTheLimit : TextAndVideo);
    const bool pads = seed % 2 == 0;
    const bool is_weighted = seed % 5 == 0;
    for (int64_t row = 0; is_weighted && row < table.size(); ++row)
      table.weights.push_back(random.Real(0.1, 3));
    const OrderSettings settings = {
        .batch_size = 3, .shuffle = seed % 4 != 0, .has_batch_size = seed % 7 == 0};
    const auto order = Must(table.Bind(pads ? kPadded : kBySum, settings));
    std::set<size_t> lengths;
    for (int number = 0; number < 40; ++number) {
      const Arrangement epoch = order->Arrange(Random(number), 1);
      lengths.insert(epoch.batch_ends.size());
      EXPECT_EQ(epoch.batch_ends.back(), table.size());
      if (!is_weighted) {
        EXPECT_THAT(VisitsOf(epoch, table.size()), testing::Each(1));
      }
      for (const Rows& rows : BatchesOf(epoch)) {
        EXPECT_FALSE(rows.empty());
        EXPECT_LE(std::ssize(rows), settings.has_batch_size ? 3 : table.size());
        EXPECT_LE(pads ? PaddedSumOf(rows, table) : SumOf(rows, table), kLimit);
      }
    }
    EXPECT_EQ(lengths.size(), 1) << "seed " << seed;
  }
}

TEST(BudgetTest, RowsMeetOthersInEachEpochAndLengthsHaveNoTrend) {
  const Listed table = TableOf(5000, Spread);
  for (const auto& [yaml, most_again] : {std::pair(kBySum, 0.02), std::pair(kPadded, 0.3)}) {
    const auto order = Must(table.Bind(yaml, kDefaults));
    const auto pairs_in = [&](int number) {
      std::set<std::pair<int64_t, int64_t>> pairs;
      for (const Rows& rows : BatchesOf(order->Arrange(Random(number), 1))) {
        for (const int64_t a : rows) {
          for (const int64_t b : rows) {
            if (a < b) pairs.emplace(a, b);
          }
        }
      }
      return pairs;
    };
    const auto first = pairs_in(0);
    const auto again =
        std::ranges::count_if(pairs_in(1), [&](auto p) { return first.contains(p); });
    EXPECT_LT(again, most_again * static_cast<double>(first.size())) << yaml;

    const Rows all = order->Arrange(Random(0), 1).indices;
    const Rows early(all.begin(), all.begin() + 2500);
    EXPECT_NEAR(SumOf(early, table) / SumOf(all, table), 0.5, 0.08) << yaml;
  }
}

TEST(BudgetTest, WithoutShufflingPacksInTheListsOrder) {
  Listed table(5);
  table.numbers = {3000, 2000, 1000, 2000, 500};
  const auto order = Must(table.Bind(kBySum, {.shuffle = false, .has_batch_size = false}));
  for (const int number : {0, 1}) {
    EXPECT_THAT(BatchesOf(order->Arrange(Random(number), 1)),
                ElementsAre(Rows{0, 2}, Rows{1, 3}, Rows{4}));
  }
}

TEST(BudgetTest, RowsThatCostNothingAreSpreadOverTheBatches) {
  Listed table(2000);
  for (int row = 0; row < 2000; ++row) table.numbers.push_back(row % 2 * 256);
  for (const Rows& rows : BatchesOf(Must(table.Bind(kBySum, kDefaults))->Arrange(Random(0), 1)))
    EXPECT_LT(rows.size(), 64);
  table.numbers.assign(2000, 0);
  EXPECT_TRUE(Fails(table.Bind(kBySum, kDefaults), kInvalid, "every sample's tokens is 0"));
}

TEST(BudgetTest, FollowsWeightsExceptInEvaluation) {
  Listed table(4);
  table.numbers = {100, 200, 300, 400};
  table.weights = {3, 0, 1, 0};
  EXPECT_THAT(VisitsOf(Must(table.Bind(kBySum, kDefaults))->Arrange(Random(0), 1), 4),
              ElementsAre(3, 0, 1, 0));
  EXPECT_THAT(VisitsOf(Must(table.Bind(kBySum, {.evaluation = true}))->Arrange(Random(0), 1), 4),
              testing::Each(1));
}

TEST(BudgetTest, NamesARowWhoseCostIsUnusable) {
  Listed table(3);
  table.numbers = {4096, 1234567, 5000};
  EXPECT_TRUE(Fails(table.Bind(kBySum), kInvalid,
                    "file 1 (row 1): its tokens is 1234567, which is over the `limit` of 4096; "
                    "rows like it: 2"));
  table.numbers = {1, 2, 3000};
  EXPECT_TRUE(Fails(table.Bind(kBySum, {.samples_per_visit = 2, .has_batch_size = false}), kInvalid,
                    "file 2 (row 2): its tokens is 3000 for each of 2 repeats"));
  for (const double cost : {-1.0, std::nan(""), HUGE_VAL}) {
    table.numbers = {1, cost, 3};
    EXPECT_TRUE(Fails(table.Bind(kBySum), kInvalid, "file 1 (row 1): its tokens is"));
  }
}

TEST(BudgetTest, RanksKeepStepAndResumeAsAnyNumber) {
  for (const int64_t count : {1, 3, 40}) {
    const Listed table = TableOf(count, UpToTheLimit);
    const Arrangement epoch = Must(table.Bind(kBySum, kDefaults))->Arrange(Random(0), 1);
    const std::vector<Rows> batches = BatchesOf(epoch);
    for (const bool exactly_once : {false, true}) {
      // Two ranks take one step, and five the rest.
      std::vector<Rows> taken;
      int64_t place = 0;
      for (const int ranks : {2, 5}) {
        const int64_t steps = ranks == 2 ? 1 : ShareOf(epoch, place, {.ranks = ranks})->steps();
        for (int64_t step = 0; step < steps; ++step) {
          for (int rank = 0; rank < ranks; ++rank) {
            const auto share =
                ShareOf(epoch, place, {.rank = rank, .ranks = ranks, .exactly_once = exactly_once});
            const int64_t real = share->RealSizeAt(step);
            if (real > 0) taken.push_back(RowsAt(*share, step, real));
            if (exactly_once) {
              EXPECT_EQ(share->SizeAt(step), real);
            } else {
              EXPECT_THAT(batches, testing::Contains(RowsAt(*share, step, share->SizeAt(step))));
            }
          }
        }
        place = ShareOf(epoch, place, {.ranks = ranks})->After(steps).place;
      }
      EXPECT_EQ(taken, batches);
    }
    EXPECT_EQ(ShareOf(epoch, 0, {.ranks = 4, .drop_last = true})->steps(), batches.size() / 4);
  }
}

TEST(BudgetTest, AnEpochHasNoPlaceWithinABatch) {
  const auto epoch = std::make_shared<Arrangement>(
      Must(TableOf(50, Short).Bind(kBySum, kDefaults))->Arrange(Random(0), 1));
  for (const int64_t place : {-1, 1, 51})
    EXPECT_TRUE(Fails(RankShare::From({place}, epoch, 1, {}), kInvalid, "no place"));
}

TEST(BudgetTest, ABatchKeepsItsLimitAndRankWhenEveryRowIsReplaced) {
  const Listed table = TableOf(400, Spread);
  for (const bool pads : {false, true}) {
    const auto order = Must(table.Bind(pads ? kPadded : kBySum, kDefaults));
    const auto share = ShareOf(order->Arrange(Random(0), 1), 0, {.ranks = 2});
    std::set<int64_t> own;
    std::vector<int64_t> drawn;
    Random random(0);
    for (int64_t step = 0; step < share->steps(); ++step) {
      Rows rows;
      for (int64_t slot = 0; slot < share->SizeAt(step); ++slot) {
        const int64_t bad = share->VisitAt(step, slot).index;
        own.insert(bad);
        rows.push_back(share->DrawWithinBudget(step, slot, /*attempt=*/1, random).value_or(bad));
        if (rows.back() != bad) drawn.push_back(rows.back());
      }
      EXPECT_LE(pads ? PaddedSumOf(rows, table) : SumOf(rows, table), kLimit);
    }
    EXPECT_GE(drawn.size(), own.size() - 1);  // Only the shortest row may find none.
    for (const int64_t row : drawn) EXPECT_TRUE(own.contains(row));
  }
}

}  // namespace
}  // namespace framefeed::test

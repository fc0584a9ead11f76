#include "framefeed/sampling/orders/packing.h"

#include <algorithm>
#include <utility>

namespace framefeed::internal {

namespace {

// A visit chooses among this many batches. More would fill them little better, and take longer.
constexpr int64_t kBatchesInView = 256;

// Best fit: each visit goes to the fullest open batch that has room for it. Visits are not sorted,
// so a batch is nearly a random draw.
Packing PackBySum(std::span<const int64_t> indices, const BatchBudget& budget,
                  int64_t most_visits) {
  struct OpenBatch {
    double room;
    int64_t number;
    int64_t visits;
  };
  // Gathering the costs first lets their cache misses overlap.
  std::vector<double> costs(indices.size());
  std::ranges::transform(indices, costs.begin(),
                         [&](int64_t index) { return budget.costs[index]; });

  Packing packing;
  packing.batch_of.reserve(indices.size());
  std::vector<OpenBatch> open;  // By rising room.
  int64_t latest = -1;          // Where the last visit's batch is among them, if it is still open.
  for (const double cost : costs) {
    // Visits that cost nothing follow the one before, or they would all gather in one full batch.
    auto batch = cost == 0 && latest >= 0
                     ? open.begin() + latest
                     : std::ranges::lower_bound(open, cost, {}, &OpenBatch::room);
    if (batch == open.end()) {
      if (std::ssize(open) == kBatchesInView) open.erase(open.begin());
      batch = open.insert(open.end(), {budget.limit, packing.batches++, 0});
    }
    const OpenBatch filled = {batch->room - cost, batch->number, batch->visits + 1};
    packing.batch_of.push_back(filled.number);
    if (filled.visits == most_visits) {
      open.erase(batch);
      latest = -1;
      continue;
    }
    const auto place =
        std::ranges::upper_bound(open.begin(), batch, filled.room, {}, &OpenBatch::room);
    std::move_backward(place, batch, batch + 1);
    *place = filled;
    latest = place - open.begin();
  }
  return packing;
}

// Sorts each pool of visits by falling cost and cuts it into batches, which so need little padding.
Packing PackPadded(std::span<const int64_t> indices, const BatchBudget& budget, int64_t most_visits,
                   Random* jitter) {
  // Without it, a dataset that fits in one pool would have the same batches in every epoch.
  constexpr double kJitter = 0.03;
  const double pool_cost = budget.limit * kBatchesInView;
  Packing packing = {.batch_of = std::vector<int64_t>(indices.size())};
  std::vector<std::pair<double, int64_t>> pool;  // Each visit after its key for sorting.
  for (int64_t next = 0; next < std::ssize(indices);) {
    pool.clear();
    for (double total = 0; total < pool_cost && next < std::ssize(indices); ++next) {
      const double cost = budget.costs[indices[next]];
      pool.emplace_back(jitter ? -cost * jitter->Real(1, 1 + kJitter) : -cost, next);
      total += cost;
    }
    std::ranges::sort(pool);
    int64_t visits = 0;
    double longest = 0;
    for (const auto& [key, visit] : pool) {
      const double cost = budget.costs[indices[visit]];
      longest = std::max(longest, cost);
      if (visits == 0 || visits == most_visits ||
          longest * static_cast<double>(visits + 1) > budget.limit) {
        ++packing.batches;
        visits = 0;
        longest = cost;
      }
      ++visits;
      packing.batch_of[visit] = packing.batches - 1;
    }
  }
  return packing;
}

}  // namespace

Packing Pack(std::span<const int64_t> indices, const BatchBudget& budget, int64_t most_visits,
             Random* jitter) {
  return budget.counts_padding ? PackPadded(indices, budget, most_visits, jitter)
                               : PackBySum(indices, budget, most_visits);
}

}  // namespace framefeed::internal

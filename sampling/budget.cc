#include <algorithm>
#include <memory>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/sampling/budget.pb.h"
#include "framefeed/sampling/order.h"
#include "framefeed/sampling/orders/packing.h"
#include "framefeed/sampling/orders/urn.h"

namespace framefeed {

namespace {

// The largest batch_size that a loader takes.
constexpr int kMostRows = 1 << 20;

// How many batches a packing needs depends on its draws, but all epochs must be equally long. Their
// length is therefore fixed by trial packings. An epoch that needs more batches is drawn again, and
// one that needs fewer has some cut in two.
class Packed final : public Arranger {
 public:
  Packed(std::shared_ptr<const BatchBudget> budget, internal::Urn urn, int most_visits,
         bool shuffles, bool is_weighted)
      : budget_(std::move(budget)),
        urn_(std::move(urn)),
        most_visits_(most_visits),
        shuffles_(shuffles),
        is_weighted_(is_weighted) {
    ChooseLength();
  }

  Arrangement Arrange(Random random, int) const override {
    constexpr int kAttempts = 16;
    Draw draw = DrawFrom(random.Derive(0));
    for (int attempt = 1; attempt < kAttempts && draw.packing.batches > batches_; ++attempt)
      draw = DrawFrom(random.Derive(attempt));
    if (draw.packing.batches > batches_) draw = DrawFrom(fitting_trial_);
    Arrangement epoch = LayOut(draw, random);
    CutBatches(epoch.batch_ends, random);
    return epoch;
  }

  bool has_budget() const override { return true; }

 private:
  struct Draw {
    std::vector<int64_t> indices;
    internal::Packing packing;
  };

  Draw DrawFrom(Random random) const {
    Draw draw = {urn_.Draw(random.Derive(0), shuffles_)};
    draw.packing =
        internal::Pack(draw.indices, *budget_, most_visits_, shuffles_ ? &random : nullptr);
    return draw;
  }

  // Takes the median of the trials, so that about every second draw fits. A large dataset has
  // fewer trials, and a margin that makes a second draw rare.
  void ChooseLength() {
    const bool varies = shuffles_ || is_weighted_;
    // Weights also change an epoch's total cost, so one trial may be far from the median.
    const int64_t least = is_weighted_ ? 3 : 1;
    const int64_t count = varies ? std::clamp<int64_t>((1 << 20) / urn_.size(), least, 15) : 1;
    std::vector<std::pair<int64_t, int64_t>> trials;  // Each one's batches, and its key.
    trials.reserve(count);
    for (int64_t key = 0; key < count; ++key)
      trials.emplace_back(DrawFrom(Random(key)).packing.batches, key);
    std::ranges::sort(trials);
    const auto [batches, key] = trials[count / 2];
    batches_ = std::min(batches + (varies ? batches / 400 : 0), urn_.size());
    fitting_trial_ = Random(key);
  }

  // Puts each batch's visits together.
  Arrangement LayOut(const Draw& draw, Random& random) const {
    std::vector<int64_t> numbers(draw.packing.batches);
    std::iota(numbers.begin(), numbers.end(), 0);
    if (shuffles_) random.Shuffle(std::span(numbers));
    Arrangement epoch = {.size = urn_.size(), .budget = budget_};
    // Each batch's size, then its first place, and then the place for its next visit.
    std::vector<int64_t> places(numbers.size());
    for (const int64_t batch : draw.packing.batch_of) ++places[batch];
    for (int64_t end = 0; const int64_t batch : numbers) {
      end += std::exchange(places[batch], end);
      epoch.batch_ends.push_back(end);
    }
    epoch.indices.resize(epoch.size);
    for (int64_t visit = 0; visit < epoch.size; ++visit)
      epoch.indices[places[draw.packing.batch_of[visit]]++] = draw.indices[visit];
    return epoch;
  }

  // Halves random batches until the epoch has its length, which is at most its number of visits.
  void CutBatches(std::vector<int64_t>& ends, Random& random) const {
    while (std::ssize(ends) < batches_) {
      std::vector<int64_t> middles;
      for (int64_t first = 0; const int64_t end : ends) {
        if (end - first > 1) middles.push_back(std::midpoint(first, end));
        first = end;
      }
      random.Shuffle(std::span(middles));
      middles.resize(std::min(std::ssize(middles), batches_ - std::ssize(ends)));
      std::ranges::sort(middles);
      const auto added = ends.insert(ends.end(), middles.begin(), middles.end());
      std::ranges::inplace_merge(ends, added);
    }
  }

  std::shared_ptr<const BatchBudget> budget_;
  internal::Urn urn_;
  int most_visits_;
  bool shuffles_;
  bool is_weighted_;
  int64_t batches_ = 0;
  Random fitting_trial_ = Random(0);  // The last resort of an epoch, as it is known to fit.
};

// StrCat would round a count of tokens to six digits.
std::string InFull(double number) { return absl::StrFormat("%.15g", number); }

class Budget final : public Order {
 public:
  explicit Budget(const BudgetOptions& options) : options_(options) {}

  Bound Bind(const std::shared_ptr<const Table>& table,
             const OrderSettings& settings) const override {
    int most_visits = kMostRows / settings.samples_per_visit;
    if (settings.has_batch_size) {
      FF_ASSIGN_OR_RETURN(most_visits, settings.VisitsIn(settings.batch_size));
    }
    FF_ASSIGN_OR_RETURN(std::vector<double> costs, CostsIn(*table, settings.samples_per_visit));
    if (!settings.has_batch_size && std::ranges::max(costs) == 0) {
      return InvalidArgument("every sample's ", options_.column(),
                             " is 0, so one batch would hold them all; choose another `column`, or "
                             "set batch_size");
    }
    std::vector<int64_t> all(table->size());
    std::iota(all.begin(), all.end(), 0);
    const std::vector<double> weights = settings.WeightsOf(*table);
    internal::Urn urn(std::move(all), weights, table->size());
    if (urn.size() == 0) return InvalidArgument("every sample has the weight 0");
    return std::make_shared<Packed>(
        std::make_shared<BatchBudget>(
            BatchBudget{std::move(costs), options_.limit(), options_.count_padding()}),
        std::move(urn), most_visits, settings.shuffle, !weights.empty());
  }

 private:
  absl::StatusOr<std::vector<double>> CostsIn(const Table& table, int repeats) const {
    FF_ASSIGN_OR_RETURN(std::vector<double> costs, table.NumbersIn(options_.column()));
    const auto about = [&](int64_t index) {
      return absl::StrCat(table.NameOf(index), " (row ", index, "): its ", options_.column(),
                          " is ", InFull(costs[index]));
    };
    const auto is_over = [&](double cost) { return cost * repeats > options_.limit(); };
    for (int64_t index = 0; index < table.size(); ++index) {
      if (!(costs[index] >= 0))
        return InvalidArgument(about(index), ", but a cost must be a number from 0 up");
      if (!is_over(costs[index])) continue;
      return InvalidArgument(
          about(index), repeats > 1 ? absl::StrCat(" for each of ", repeats, " repeats") : "",
          ", which is over the `limit` of ", InFull(options_.limit()),
          "; rows like it: ", std::ranges::count_if(costs, is_over),
          ". Leave them out, or raise the limit to ", InFull(std::ranges::max(costs) * repeats));
    }
    for (double& cost : costs) cost *= repeats;
    return costs;
  }

  BudgetOptions options_;
};

FRAMEFEED_REGISTER(Order, "Budget", Budget, BudgetOptions);

}  // namespace

}  // namespace framefeed

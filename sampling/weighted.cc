#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/sampling/order.h"
#include "framefeed/sampling/orders/urn.h"
#include "framefeed/sampling/weighted.pb.h"

namespace framefeed {

namespace {

class Drawn final : public Arranger {
 public:
  explicit Drawn(internal::Urn urn) : urn_(std::move(urn)) {}

  Arrangement Arrange(Random random, int) const override {
    return {.size = urn_.size(), .indices = urn_.Draw(random)};
  }

  bool repeats_samples() const override { return true; }

 private:
  internal::Urn urn_;
};

class Weighted final : public Order {
 public:
  explicit Weighted(const WeightedOptions& options) : options_(options) {}

  Bound Bind(const std::shared_ptr<const Table>& table,
             const OrderSettings& settings) const override {
    std::vector<double> weights = settings.WeightsOf(*table);
    weights.resize(table->size(), 1);
    if (options_.has_column()) FF_RETURN_IF_ERROR(ApplyColumn(*table, weights));
    if (options_.balance_classes()) FF_RETURN_IF_ERROR(Balance(*table, weights));
    if (std::ranges::max(weights) == 0) return InvalidArgument("every sample has the weight 0");

    std::vector<int64_t> all(table->size());
    std::iota(all.begin(), all.end(), 0);
    const int64_t draws =
        options_.has_samples_per_epoch() ? options_.samples_per_epoch() : table->size();
    return std::make_shared<Drawn>(internal::Urn(std::move(all), weights, draws));
  }

 private:
  absl::Status ApplyColumn(const Table& table, std::vector<double>& weights) const {
    constexpr double kLargest = 1e100;  // So that their sum is finite.
    FF_ASSIGN_OR_RETURN(const std::vector<double> numbers, table.NumbersIn(options_.column()));
    for (int64_t index = 0; index < table.size(); ++index) {
      if (!(numbers[index] >= 0 && numbers[index] <= kLargest)) {
        return InvalidArgument(table.NameOf(index), ": its ", options_.column(), " is ",
                               numbers[index], ", but a weight must be from 0 to ", kLargest);
      }
      weights[index] *= numbers[index];
    }
    return absl::OkStatus();
  }

  static absl::Status Balance(const Table& table, std::vector<double>& weights) {
    FF_ASSIGN_OR_RETURN(const std::vector<int64_t> labels, table.Labels());
    if (labels.empty() || std::ranges::max(labels) < 0)
      return InvalidArgument("balance_classes needs a dataset with a label for each sample");
    std::map<int64_t, double> totals;
    for (int64_t i = 0; i < std::ssize(labels); ++i) {
      if (labels[i] < 0 && weights[i] > 0)
        return InvalidArgument(table.NameOf(i),
                               ": it has no label, which balance_classes needs; give it one, leave "
                               "it out, or weigh the samples by a `column`");
      totals[labels[i]] += weights[i];
    }
    for (size_t i = 0; i < labels.size(); ++i) {
      if (weights[i] > 0) weights[i] /= totals[labels[i]];
    }
    return absl::OkStatus();
  }

  WeightedOptions options_;
};

FRAMEFEED_REGISTER(Order, "Weighted", Weighted, WeightedOptions);

}  // namespace

}  // namespace framefeed

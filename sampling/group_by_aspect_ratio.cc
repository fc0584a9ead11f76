#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/sampling/group_by_aspect_ratio.pb.h"
#include "framefeed/sampling/group_sampler.h"
#include "framefeed/sampling/order.h"
#include "framefeed/sampling/orders/urn.h"

namespace framefeed {

namespace {

class Grouped final : public Arranger {
 public:
  Grouped(std::vector<uint8_t> groups, std::span<const double> weights, int batch_size)
      : groups_(std::move(groups)), batch_size_(batch_size) {
    if (weights.empty()) return;
    std::map<uint8_t, std::vector<int64_t>> members;
    for (int64_t index = 0; index < std::ssize(groups_); ++index)
      members[groups_[index]].push_back(index);
    groups_.clear();
    for (auto& [group, indices] : members) {
      const internal::Urn& urn =
          urns_.emplace_back(std::move(indices), weights, std::ssize(weights));
      groups_.insert(groups_.end(), urn.size(), group);
    }
  }

  Arrangement Arrange(Random random, int ranks) const override {
    std::vector<int64_t> drawn;
    for (size_t i = 0; i < urns_.size(); ++i)
      std::ranges::copy(urns_[i].Draw(random.Derive(i)), std::back_inserter(drawn));
    const std::vector<int64_t> order = GroupSampler(groups_, batch_size_, ranks).Order(random);

    // Each rank has its own part of that order.
    Arrangement epoch = {.size = std::ssize(order), .visits_all = urns_.empty()};
    const int64_t part = epoch.size / ranks;
    for (int64_t place = 0; place < epoch.size; ++place) {
      const int64_t visit = order[place % ranks * part + place / ranks];
      epoch.indices.push_back(urns_.empty() ? visit : drawn[visit]);
    }
    epoch.steps.assign(part / batch_size_, {int64_t{batch_size_} * ranks, batch_size_});
    return epoch;
  }

  bool repeats_samples() const override { return true; }

 private:
  std::vector<uint8_t> groups_;  // By sample or, with weights, by draw from the urns.
  std::vector<internal::Urn> urns_;
  int batch_size_;
};

class GroupByAspectRatio final : public Order {
 public:
  explicit GroupByAspectRatio(const GroupByAspectRatioOptions&) {}

  Bound Bind(const std::shared_ptr<const Table>& table,
             const OrderSettings& settings) const override {
    std::vector<uint8_t> groups = table->AspectGroups();
    if (std::ssize(groups) != table->size())
      return InvalidArgument(
          "group_by_aspect_ratio needs a dataset that lists its sizes, such as Coco");
    FF_ASSIGN_OR_RETURN(const int visits, settings.VisitsIn(settings.batch_size));
    return std::make_shared<Grouped>(std::move(groups), settings.WeightsOf(*table), visits);
  }
};

FRAMEFEED_REGISTER(Order, "GroupByAspectRatio", GroupByAspectRatio, GroupByAspectRatioOptions);

}  // namespace

}  // namespace framefeed

#include "framefeed/loader/bound_order.h"

#include <utility>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/limits.h"
#include "framefeed/sampling/group_by_aspect_ratio.pb.h"
#include "framefeed/sampling/shuffle.pb.h"
#include "framefeed/sampling/weighted.pb.h"

namespace framefeed::internal {

namespace {

Registry<Order>::Result OrderOf(const LoaderConfig& config, bool has_weights) {
  if (config.has_order() && config.group_by_aspect_ratio())
    return InvalidArgument("order replaces group_by_aspect_ratio, so leave that out");
  const bool ignores_weights =
      config.order().Is<ShuffleOptions>() || config.order().Is<SequentialOptions>();
  if (ignores_weights && has_weights)
    return InvalidArgument(
        "this order takes each sample once, whatever the weights of the Mix; leave out either "
        "`order` or the weights");
  if (config.shuffle() && config.order().Is<SequentialOptions>())
    return InvalidArgument(
        "the order Sequential does not shuffle; leave out either it or `shuffle`");
  if (config.has_order()) return Registry<Order>::Create(config.order());
  if (config.group_by_aspect_ratio()) return Registry<Order>::Create(GroupByAspectRatioOptions());
  if (has_weights) return Registry<Order>::Create(WeightedOptions());
  return config.shuffle() ? Registry<Order>::Create(ShuffleOptions())
                          : Registry<Order>::Create(SequentialOptions());
}

}  // namespace

absl::Status CheckGroupSize(const LoaderConfig& config) {
  const bool groups =
      config.group_by_aspect_ratio() || config.order().Is<GroupByAspectRatioOptions>();
  if (groups && int64_t{config.batch_size()} * config.world_size() > limits::kRequestFrames)
    return LimitExceeded("batch_size times world_size is too large to group");
  return absl::OkStatus();
}

Order::Bound BindOrder(const LoaderConfig& config, const std::shared_ptr<const Dataset>& dataset) {
  const OrderSettings settings = {.batch_size = config.batch_size(),
                                  .samples_per_visit = RepeatsOf(config) / SpreadOf(config),
                                  .shuffle = config.shuffle() || !config.has_shuffle(),
                                  .evaluation = config.evaluation(),
                                  .threads = config.threads()};
  const std::shared_ptr<const Table> table(dataset, &dataset->table());
  FF_ASSIGN_OR_RETURN(const auto order, OrderOf(config, !settings.WeightsOf(*table).empty()));
  FF_RETURN_IF_ERROR(CheckGroupSize(config));
  FF_ASSIGN_OR_RETURN(auto arranger, order->Bind(table, settings));
  if (config.evaluation() && arranger->repeats_samples())
    return InvalidArgument(
        "evaluation visits each sample exactly once, which this order would not");
  if (!arranger->BucketOf(0)) FF_RETURN_IF_ERROR(settings.VisitsIn(config.batch_size()).status());
  return arranger;
}

}  // namespace framefeed::internal

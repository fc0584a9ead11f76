#include "framefeed/loader/bound_order.h"

#include <utility>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/threads/ordered_workers.h"
#include "framefeed/datasets/catalog.h"
#include "framefeed/loader/pipeline.h"
#include "framefeed/sampling/group_by_aspect_ratio.pb.h"
#include "framefeed/sampling/shuffle.pb.h"
#include "framefeed/sampling/weighted.pb.h"

namespace framefeed::internal {

namespace {

class DatasetPopulation final : public Population {
 public:
  DatasetPopulation(const LoaderConfig& config, std::shared_ptr<const Dataset> dataset)
      : config_(config), dataset_(std::move(dataset)), catalog_(Catalog::Of(*dataset_)) {}

  int64_t size() const override { return dataset_->size(); }
  std::string NameOf(int64_t index) const override { return dataset_->NameOf(index); }
  absl::StatusOr<std::vector<int64_t>> Labels() const override { return catalog_.Labels(); }
  std::vector<uint8_t> AspectGroups() const override { return dataset_->aspect_groups(); }

  std::vector<double> Weights() const override {
    return config_.evaluation() ? std::vector<double>() : catalog_.Weights();
  }

  absl::StatusOr<std::vector<double>> NumbersIn(const std::string& column) const override {
    return catalog_.NumbersIn(column);
  }

  absl::StatusOr<std::vector<SampleShape>> Shapes() const override {
    constexpr int64_t kPerTask = 16;
    const int64_t tasks = (size() + kPerTask - 1) / kPerTask;
    const auto shapes = std::make_shared<std::vector<SampleShape>>(size());
    const auto failures = std::make_shared<std::vector<absl::Status>>(tasks);
    OrderedWorkers workers(config_.threads(), [dataset = dataset_, shapes, failures](int64_t task) {
      const int64_t end = std::min((task + 1) * kPerTask, dataset->size());
      for (int64_t index = task * kPerTask; index < end && (*failures)[task].ok(); ++index) {
        const auto shape =
            WithContext(Guarded([&] { return ShapeOf(*dataset, index); }), dataset->NameOf(index));
        (*shapes)[index] = shape.value_or(SampleShape());
        // A bad file is reported when an epoch reaches it.
        if (!shape.ok() && !CostsOnlyItsSample(shape.status())) (*failures)[task] = shape.status();
      }
    });
    workers.Allow(tasks);
    for (int64_t task = 0; task < tasks; ++task) {
      FF_RETURN_IF_ERROR(workers.Await(task + 1));
      FF_RETURN_IF_ERROR((*failures)[task]);
    }
    return std::move(*shapes);
  }

 private:
  const LoaderConfig& config_;
  std::shared_ptr<const Dataset> dataset_;
  const Catalog& catalog_;
};

Registry<Order>::Result OrderOf(const LoaderConfig& config, const Population& population) {
  if (config.has_order() && config.group_by_aspect_ratio())
    return InvalidArgument("order replaces group_by_aspect_ratio, so leave that out");
  const bool ignores_weights =
      config.order().Is<ShuffleOptions>() || config.order().Is<SequentialOptions>();
  if (ignores_weights && !population.Weights().empty())
    return InvalidArgument(
        "this order takes each sample once, whatever the weights of the Mix; leave out either "
        "`order` or the weights");
  if (config.shuffle() && config.order().Is<SequentialOptions>())
    return InvalidArgument(
        "the order Sequential does not shuffle; leave out either it or `shuffle`");
  if (config.has_order()) return Registry<Order>::Create(config.order());
  if (config.group_by_aspect_ratio()) return Registry<Order>::Create(GroupByAspectRatioOptions());
  if (!population.Weights().empty()) return Registry<Order>::Create(WeightedOptions());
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
  const DatasetPopulation population(config, dataset);
  FF_ASSIGN_OR_RETURN(const auto order, OrderOf(config, population));
  FF_RETURN_IF_ERROR(CheckGroupSize(config));
  const OrderSettings settings = {.batch_size = config.batch_size(),
                                  .samples_per_visit = RepeatsOf(config) / SpreadOf(config),
                                  .shuffle = config.shuffle() || !config.has_shuffle(),
                                  .evaluation = config.evaluation()};
  FF_ASSIGN_OR_RETURN(auto arranger, order->Bind(population, settings));
  if (config.evaluation() && arranger->repeats_samples())
    return InvalidArgument(
        "evaluation visits each sample exactly once, which this order would not");
  if (!arranger->BucketOf(0)) FF_RETURN_IF_ERROR(settings.VisitsIn(config.batch_size()).status());
  return arranger;
}

}  // namespace framefeed::internal

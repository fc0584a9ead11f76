#pragma once

#include <memory>

#include "framefeed/datasets/dataset.h"
#include "framefeed/loader/loader_config.pb.h"
#include "framefeed/sampling/order.h"

namespace framefeed::internal {

// How many batches the repeats of one visit are spread over.
inline int SpreadOf(const LoaderConfig& config) {
  return config.repeats().spread() ? config.repeats().count() : 1;
}

inline int RepeatsOf(const LoaderConfig& config) {
  return config.has_repeats() ? config.repeats().count() : 1;
}

// Grouping fills a step for all ranks at once, so that must have a bounded size.
absl::Status CheckGroupSize(const LoaderConfig& config);

// The order that a config names or implies. Requires that its threads are filled in.
Order::Bound BindOrder(const LoaderConfig& config, const std::shared_ptr<const Dataset>& dataset);

}  // namespace framefeed::internal

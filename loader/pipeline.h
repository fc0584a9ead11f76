#pragma once

#include <memory>

#include "framefeed/datasets/dataset.h"
#include "framefeed/loader/loader_config.pb.h"

namespace framefeed::internal {

// A config's dataset followed by its transforms. Each sample gets its `index`, and each error the
// sample's name. Fills in the config's defaults and checks it.
absl::StatusOr<std::shared_ptr<const Dataset>> MakePipeline(LoaderConfig& config);

}  // namespace framefeed::internal

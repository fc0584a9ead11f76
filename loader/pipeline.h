#pragma once

#include <memory>

#include "framefeed/datasets/dataset.h"
#include "framefeed/loader/loader_config.pb.h"

namespace framefeed::internal {

// A config's dataset followed by its transforms. Each sample gets its `index`, and each error the
// sample's name. Fills in the config's defaults and checks it.
absl::StatusOr<std::shared_ptr<const Dataset>> MakePipeline(LoaderConfig& config);

// Whether on_error applies to an error: the fault is the file's, or that of a user's transform.
bool CostsOnlyItsSample(const absl::Status& status);

}  // namespace framefeed::internal

#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "framefeed/loader/epoch_share.h"
#include "framefeed/loader/loader.h"

namespace framefeed::internal {

// `place` is kept up to date with where all ranks are, as batches are returned.
std::unique_ptr<Epoch> StartThreadedEpoch(EpochShare share,
                                          std::shared_ptr<std::atomic<int64_t>> place,
                                          std::function<void(const BadSample&)> on_bad_sample);

}  // namespace framefeed::internal

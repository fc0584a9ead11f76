#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "framefeed/core/data/pixel_source.h"

namespace framefeed {

// The shape that all the samples of a batch are to have.
struct Bucket {
  Size size;
  int num_frames = 0;  // 0 leaves that to the dataset.
};

// What may change a sample or a batch, apart from its index and its random draws. A request, a
// sample and a batch each carry it, so that any component can read it on any thread.
struct Context {
  // Whether the epoch is within an `epochs` option, which is read as Python's range() reads its
  // arguments. No numbers mean every epoch.
  bool IsDuring(std::span<const int32_t> epochs) const {
    return epochs.empty() ||
           (epoch >= (epochs.size() > 1 ? epochs[0] : 0) && epoch < epochs.back());
  }

  int64_t epoch = 0;
  bool evaluation = false;
  std::optional<Bucket> bucket = {};  // Only with an order that has buckets.
};

}  // namespace framefeed

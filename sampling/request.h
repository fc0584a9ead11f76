#pragma once

#include <cstdint>
#include <optional>

#include "framefeed/core/random.h"
#include "framefeed/sampling/bucket.h"

namespace framefeed {

// One sample of a batch, before it is loaded.
struct Request {
  int64_t index = 0;
  Random random = Random(0);
  // For choosing what to load. It equals `random`, except in repeats with the same frames.
  Random frames_random = random;
  std::optional<Bucket> bucket = {};
};

}  // namespace framefeed

#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "framefeed/core/data/sample.h"
#include "framefeed/core/random.h"

namespace framefeed {

// Changes a sample. Apply is called from many threads at once, and draws only from `random`.
class Transform {
 public:
  static constexpr std::string_view kKind = "transform";

  virtual ~Transform() = default;

  virtual absl::Status Apply(Sample& sample, Random random) const = 0;
};

}  // namespace framefeed

#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "framefeed/core/random.h"
#include "framefeed/pipeline/batch.h"

namespace framefeed {

// Changes a whole batch, after its pixels are rendered. Apply is called from many threads at once,
// and draws only from `random`. Its errors end the epoch, whatever on_error says.
class BatchTransform {
 public:
  static constexpr std::string_view kKind = "batch transform";

  virtual ~BatchTransform() = default;

  virtual absl::Status Apply(Batch& batch, Random random) const = 0;
};

}  // namespace framefeed

#pragma once

#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "framefeed/core/random.h"
#include "framefeed/pipeline/batch.h"

namespace framefeed::internal {

// Makes a batch of samples in place of stacking. Collate is called from many threads at once, and
// draws only from `random`. Its errors end the epoch, whatever on_error says.
class Collator {
 public:
  static constexpr std::string_view kKind = "collator";

  virtual ~Collator() = default;

  // There is at least one sample. Its pictures and annotations are tensors, and its lists hold
  // their items.
  virtual absl::StatusOr<Collated> Collate(std::span<const Sample> samples,
                                           Random random) const = 0;
};

}  // namespace framefeed::internal

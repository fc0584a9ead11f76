#pragma once

#include <optional>
#include <string_view>

#include "framefeed/transforms/policies/policy.h"

namespace framefeed::internal {

// From one of timm's RandAugment strings, such as "rand-m7-n4-mstd0.5-inc1". Without a filter, each
// warp draws the bilinear or the bicubic one.
absl::StatusOr<Policy> TimmPolicy(std::string_view text, std::optional<Filter> filter);

}  // namespace framefeed::internal

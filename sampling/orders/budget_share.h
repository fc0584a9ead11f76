#pragma once

#include <cstdint>
#include <memory>

#include "framefeed/sampling/orders/rank_share.h"

namespace framefeed::internal {

// A rank's share of an arrangement with a budget, from `place` on. Null if no batch starts there.
std::shared_ptr<const RankShare> ShareOfBudget(int64_t place,
                                               std::shared_ptr<const Arrangement> arrangement,
                                               const RankShare::Options& options);

}  // namespace framefeed::internal

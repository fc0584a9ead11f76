#include "framefeed/pipeline/rank_choice.h"

#include <cstdlib>

#include "absl/strings/numbers.h"
#include "framefeed/core/status.h"

namespace framefeed::internal {

int LaunchedRanks() {
  const char* const text = std::getenv("WORLD_SIZE");
  int ranks = 0;
  return text != nullptr && absl::SimpleAtoi(text, &ranks) ? ranks : 1;
}

absl::Status CheckRankIsChosen(int ranks, bool has_rank, std::optional<int> world_size) {
  if (ranks <= 1 || world_size == 1 || (world_size && has_rank)) return absl::OkStatus();
  return InvalidArgument(
      "this process is one of ", ranks, " ranks, and each would get the same batches; ",
      world_size ? "give `rank` as well as `world_size`"
                 : "give `rank` and `world_size` to share them, or a `world_size` of 1 if "
                   "this process is to get them all");
}

}  // namespace framefeed::internal

#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "framefeed/core/data/context.h"
#include "framefeed/core/random.h"

namespace framefeed {

class FrameCache;
class Neighbours;

// How a rank walks through rows in their own order.
struct InOrder {
  int runs = 1;     // How many runs of neighbouring rows it takes turns at.
  int threads = 1;  // How many threads load them.
};

// One sample of a batch, before it is loaded. Equal requests give equal samples.
struct Request {
  int64_t index = 0;
  Random random = Random(0);
  // For choosing what to load. It equals `random`, except in repeats with the same frames.
  Random frames_random = random;
  Context context = {};
  // How many samples were bad in this one's place. A dataset that draws other samples to join to
  // this one must draw anew for each attempt, since one of those may have been the bad one.
  int attempt = 0;
  // Where the dataset's rows start in the loader's table. An error that is to blame on another row
  // names that row as the loader counts it.
  int64_t first_row = 0;
  // The repeats of a sample share one, for frames that a transform decodes early. It may be null,
  // and changes no pixel.
  std::shared_ptr<FrameCache> frame_cache = {};
  // Null outside a loader's training epochs, and in one that keeps the dataset's order, where a
  // sample's neighbours are no random choice.
  std::shared_ptr<const Neighbours> neighbours = {};
  // Set if the rank also visits the rows beside this one, just before and after it. They can then
  // share decoded frames. It changes no pixel.
  std::optional<InOrder> in_order = {};
};

}  // namespace framefeed

#include <array>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/color/color_transform.h"
#include "framefeed/transforms/color/random_channel_permutation.pb.h"

namespace framefeed {
namespace {

FrameOperations Draw(const RandomChannelPermutationOptions&, Random& random) {
  std::array order = {0, 1, 2};
  random.Shuffle<int>(order);
  return {color::PermuteChannels(order)};
}

using RandomChannelPermutation = ColorTransform<RandomChannelPermutationOptions, Draw>;

FRAMEFEED_REGISTER(Transform, "RandomChannelPermutation", RandomChannelPermutation,
                   RandomChannelPermutationOptions);

}  // namespace
}  // namespace framefeed

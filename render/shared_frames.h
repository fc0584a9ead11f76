#pragma once

#include <memory>

#include "framefeed/core/data/frame_cache.h"
#include "framefeed/core/data/sample.h"

namespace framefeed::internal {

// Gives a cache to each picture of the sample that has none: `cache`, or if that is null, another
// picture's or a new one. A step that renders one of them early then saves later renders a decode.
void ShareFrames(Sample& sample, std::shared_ptr<FrameCache> cache = nullptr);

// Whether decoded frames are kept for the sample's pictures. They are large, so such a sample
// should not wait to be rendered.
bool HoldsFrames(const Sample& sample);

}  // namespace framefeed::internal

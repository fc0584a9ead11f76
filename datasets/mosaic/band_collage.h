#pragma once

#include <memory>
#include <vector>

#include "framefeed/datasets/mosaic/collage.h"

namespace framefeed::internal {

// The source of a collage whose pictures are not all plain 8-bit grey or RGB. Requires tiles in the
// layout kTCHW, with one view each, that agree in their type, channels and number of frames.
std::shared_ptr<const PixelSource> BandCollage(std::vector<Tile> tiles, Size canvas,
                                               const ChannelValues& fill);

}  // namespace framefeed::internal

#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "framefeed/core/data/sample.h"
#include "framefeed/render/render.h"

namespace framefeed::internal {

// What must be decoded for all of a sample's pictures.
std::set<FrameGroup> FrameGroupsOf(const Sample& sample);

// Splits the numbers of `needs` into as many sets as possible, such that no group of frames is
// needed by two of the sets. Each set is ascending.
std::vector<std::vector<int64_t>> SetsThatShare(std::span<const std::set<FrameGroup>> needs);

}  // namespace framefeed::internal

#pragma once

#include <bitset>

#include "framefeed/core/data/tensor.h"
#include "framefeed/core/random.h"

// Choosing the objects that a training clip follows.
namespace framefeed::internal {

using LabelSet = std::bitset<256>;

// The objects among the labels of a mask. 0 is the background, and 255 marks void pixels unless the
// mask has no other object.
LabelSet ObjectsAmong(LabelSet labels);

// Draws at most `most` of `objects`, and makes every other object of `masks` background. `masks` is
// uint8, and shared with nothing else.
void KeepSomeObjects(const LabelSet& objects, int most, Random random, const Tensor& masks);

}  // namespace framefeed::internal

#include "framefeed/datasets/vos/clip_objects.h"

#include <algorithm>
#include <array>
#include <vector>

namespace framefeed::internal {
namespace {

constexpr uint8_t kVoid = 255;

}  // namespace

LabelSet ObjectsAmong(LabelSet labels) {
  labels.reset(0);
  if (labels.count() > 1) labels.reset(kVoid);
  return labels;
}

void KeepSomeObjects(const LabelSet& objects, int most, Random random, const Tensor& masks) {
  std::vector<uint8_t> drawn;
  for (size_t label = 0; label < objects.size(); ++label) {
    if (objects[label]) drawn.push_back(static_cast<uint8_t>(label));
  }
  random.Shuffle(std::span(drawn));
  drawn.resize(std::min<size_t>(drawn.size(), most));
  std::array<uint8_t, 256> kept = {};
  kept[kVoid] = kVoid;
  for (const uint8_t label : drawn) kept[label] = label;
  for (uint8_t& label : masks.values<uint8_t>()) label = kept[label];
}

}  // namespace framefeed::internal

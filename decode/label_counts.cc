#include "framefeed/decode/label_counts.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <utility>

namespace framefeed::internal {

LabelCounts::LabelCounts(Tensor labels) : labels_(std::move(labels)) {
  // Masks are mostly flat, so whole blocks are compared first.
  constexpr int64_t kBlock = 16;
  const int64_t width = labels_.shape()[1];
  for (int64_t y = 0; y < labels_.shape()[0]; ++y) {
    const uint8_t* const row = labels_.values<uint8_t>().data() + y * width;
    const uint8_t* const above = y == 0 ? row : row - width;
    ++(row[0] == above[0] ? inner_ : outer_)[row[0]];
    for (int64_t x = 1; x < width;) {
      if (x + kBlock <= width && std::memcmp(row + x, row + x - 1, kBlock) == 0 &&
          std::memcmp(row + x, above + x, kBlock) == 0) {
        inner_[row[x]] += kBlock;
        x += kBlock;
        continue;
      }
      for (const int64_t end = std::min(x + kBlock, width); x < end; ++x)
        ++(row[x] == row[x - 1] && row[x] == above[x] ? inner_ : outer_)[row[x]];
    }
  }
}

std::bitset<256> LabelCounts::present() const {
  std::bitset<256> present;
  for (int value = 0; value < 256; ++value) present[value] = inner_[value] + outer_[value] > 0;
  return present;
}

bool LabelCounts::HasSoftEdges() const {
  std::bitset<256> thin;
  int64_t thin_pixels = 0;
  for (int value = 0; value < 256; ++value) {
    thin[value] = 3 * inner_[value] < outer_[value];
    if (thin[value]) thin_pixels += outer_[value];
  }
  const int64_t inner = std::reduce(inner_.begin(), inner_.end());
  const int64_t outer = std::reduce(outer_.begin(), outer_.end());
  if (3 * inner < outer || 8 * thin_pixels < outer) return false;

  int64_t steps = 0;
  int64_t soft_steps = 0;
  const auto count = [&](int before, int value, int after) {
    if (value == before) return;
    ++steps;
    // Between 0 and 2, a line of 1 is more likely an outline than a blend.
    const bool blends = (value - before) * (after - value) > 0 && std::abs(after - before) > 2;
    // A good JPEG keeps an edge sharp, and only speckles the white beside it.
    const bool speckles = value >= 240 && value < 255;
    if (thin[value] && (blends || speckles || thin[before])) ++soft_steps;
  };
  const int64_t width = labels_.shape()[1];
  for (int64_t y = 1; y + 1 < labels_.shape()[0]; ++y) {
    const uint8_t* const row = labels_.values<uint8_t>().data() + y * width;
    for (int64_t x = 1; x + 1 < width; ++x) {
      count(row[x - 1], row[x], row[x + 1]);
      count(row[x - width], row[x], row[x + width]);
    }
  }
  constexpr int64_t kMoreThanChance = 12;
  return soft_steps >= kMoreThanChance && 5 * soft_steps >= steps;
}

}  // namespace framefeed::internal

#include "framefeed/core/packed_column.h"

#include <algorithm>
#include <array>
#include <bit>

#include "framefeed/core/precondition.h"

namespace framefeed::internal {

void PackedColumn::AddBlock(std::span<const int64_t> values) {
  const int64_t count = std::ssize(values);
  FF_REQUIRE(count > 0 && count <= kBlockSize);
  const auto first = static_cast<uint64_t>(values.front());
  const auto climb = static_cast<int64_t>(static_cast<uint64_t>(values.back()) - first);
  // A steeper line would overflow, and values so far apart gain little from one.
  constexpr int64_t kSteepest = int64_t{1} << 44;
  const bool has_line = count > 1 && climb > -kSteepest && climb < kSteepest;
  Block block = {.slope = has_line ? (climb << kSlopeBits) / (count - 1) : 0,
                 .first_word = static_cast<uint32_t>(words_.size())};

  std::array<int64_t, kBlockSize> offsets;
  int64_t lowest = 0;
  int64_t highest = 0;
  for (int64_t i = 0; i < count; ++i) {
    offsets[i] = static_cast<int64_t>(values[i] - first - Rise(block.slope, i));
    lowest = std::min(lowest, offsets[i]);
    highest = std::max(highest, offsets[i]);
  }
  const auto floor = static_cast<uint64_t>(lowest);
  block.base = first + floor;
  block.bits = std::bit_width(highest - floor);
  blocks_.push_back(block);
  if (block.bits == 0) return;

  words_.resize(words_.size() + (count * block.bits + 63) / 64);
  uint64_t* word = &words_[block.first_word];
  uint64_t pending = 0;
  int filled = 0;
  for (int64_t i = 0; i < count; ++i) {
    const uint64_t distance = offsets[i] - floor;
    pending |= distance << filled;
    filled += block.bits;
    if (filled < 64) continue;
    *word++ = pending;
    filled -= 64;
    pending = filled > 0 ? distance >> (block.bits - filled) : 0;
  }
  if (filled > 0) *word = pending;
}

void PackedColumn::ShrinkToFit() {
  blocks_.shrink_to_fit();
  words_.shrink_to_fit();
}

}  // namespace framefeed::internal

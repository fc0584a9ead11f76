#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace framefeed::internal {

// Integers in few bits each, read in constant time. Each block stores a straight line and how far
// its values are from that, so constants and even steps take no bits at all.
class PackedColumn {
 public:
  static constexpr int64_t kBlockSize = 256;

  // Every block but the last must have kBlockSize values.
  void AddBlock(std::span<const int64_t> values);
  void ShrinkToFit();

  int64_t operator[](int64_t row) const {
    const Block& block = blocks_[row / kBlockSize];
    const int64_t place = row % kBlockSize;
    uint64_t distance = 0;
    if (block.bits > 0) {
      const uint64_t first_bit = place * block.bits;
      const uint64_t* const word = &words_[block.first_word + first_bit / 64];
      const int shift = static_cast<int>(first_bit % 64);
      distance = word[0] >> shift;
      if (shift + block.bits > 64) distance |= word[1] << (64 - shift);
      distance &= ~uint64_t{0} >> (64 - block.bits);
    }
    return static_cast<int64_t>(block.base + Rise(block.slope, place) + distance);
  }

  int64_t bytes() const {
    return static_cast<int64_t>(blocks_.capacity() * sizeof(Block) +
                                words_.capacity() * sizeof(uint64_t));
  }
  bool operator==(const PackedColumn&) const = default;

 private:
  // The sums wrap around, so any 64-bit values come back exactly.
  struct Block {
    uint64_t base = 0;
    int64_t slope = 0;  // In 2^-kSlopeBits for each row.
    uint32_t first_word = 0;
    int32_t bits = 0;

    bool operator==(const Block&) const = default;
  };

  static constexpr int kSlopeBits = 16;
  static uint64_t Rise(int64_t slope, int64_t place) { return (slope * place) >> kSlopeBits; }

  std::vector<Block> blocks_;
  std::vector<uint64_t> words_;
};

}  // namespace framefeed::internal

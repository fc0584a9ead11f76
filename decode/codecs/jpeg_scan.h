#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace framefeed::internal {

// A JPEG Huffman table, arranged so that one look-up tells how to read a whole coefficient.
class HuffmanTable {
 public:
  struct Code {
    uint8_t total_bits;  // With those of the value. 0 if there is no such code.
    uint8_t code_bits;
    uint8_t value_bits;
    uint8_t step;  // To its coefficient from the one before, or kEndOfBlock.
  };

  static constexpr int kEndOfBlock = 128;
  static constexpr int kQuickBits = 10;

  // `counts` has the number of codes of each length from 1 to 16. Requires a valid table.
  HuffmanTable(std::span<const uint8_t, 16> counts, std::span<const uint8_t, 256> symbols);

  // The code that the top bits begin with.
  Code Find(uint64_t bits) const {
    const Code code = quick_[bits >> (64 - kQuickBits)];
    return code.total_bits != 0 ? code : FindLong(bits);
  }

 private:
  Code FindLong(uint64_t bits) const;

  std::array<Code, 1 << kQuickBits> quick_ = {};
  // For each length: where its codes end, as 16 bits, and what turns one into its symbol's place.
  std::array<uint32_t, 17> ends_ = {};
  std::array<int32_t, 17> offsets_ = {};
  std::array<uint8_t, 256> symbols_ = {};
};

// Reads the coefficients of a baseline JPEG's scan, about twice as fast as libjpeg. It takes only
// flawless data: at anything else it gives up, so that libjpeg can say what is wrong.
class JpegScan {
 public:
  static constexpr int kMostBlocks = 10;

  // One block of each minimum coded unit. The tables must outlive the scan.
  struct Block {
    int component;  // From 0 to 3.
    const HuffmanTable* dc;
    const HuffmanTable* ac;
  };

  // `data` begins after the scan's header. The interval is 0 without restart markers.
  JpegScan(std::string_view data, std::vector<Block> blocks, int restart_interval);

  // Reads the next unit into blocks of 64 zeros, or passes over it if `blocks` is null. False if it
  // gives up, after which it must not be called again.
  [[nodiscard]] bool ReadUnit(int16_t* const* blocks);

 private:
  template <bool kStores>
  bool ReadBlocks(int16_t* const* blocks);

  std::vector<Block> blocks_;
  std::vector<uint8_t> bytes_;  // Without stuffing and markers, and followed by zeros.
  std::vector<size_t> interval_ends_;
  size_t interval_ = 0;
  int restart_interval_;
  int units_read_ = 0;   // Of the present interval.
  size_t position_ = 0;  // In bits.
  std::array<int16_t, 4> levels_ = {};
};

}  // namespace framefeed::internal

#include "framefeed/decode/codecs/jpeg_scan.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "framefeed/core/precondition.h"

namespace framefeed::internal {

namespace {

// A unit may be read past the data before that is noticed: 64 codes of up to 31 bits to a block.
constexpr size_t kSpareBytes = JpegScan::kMostBlocks * 64 * 4 + 16;

// Where each coefficient of the zigzag order lies in a block.
constexpr std::array<uint8_t, 64> kPlaces = [] {
  std::array<uint8_t, 64> places = {};
  for (int diagonal = 0, next = 0; diagonal < 15; ++diagonal) {
    for (int i = std::max(diagonal - 7, 0); i <= std::min(diagonal, 7); ++i) {
      const int row = diagonal % 2 == 1 ? i : diagonal - i;
      places[next++] = static_cast<uint8_t>(8 * row + diagonal - row);
    }
  }
  return places;
}();

// A symbol is a run of zeros and the size of the value after it.
HuffmanTable::Code CodeOf(int length, int symbol) {
  const int size = symbol & 15;
  const int step = size == 0 && symbol != 0xF0 ? HuffmanTable::kEndOfBlock : 1 + (symbol >> 4);
  return {static_cast<uint8_t>(length + size), static_cast<uint8_t>(length),
          static_cast<uint8_t>(size), static_cast<uint8_t>(step)};
}

// At least 57 bits from a position, the first of them on top.
uint64_t BitsAt(const uint8_t* bytes, size_t position) {
  uint64_t word = 0;
  std::memcpy(&word, bytes + position / 8, 8);
  if constexpr (std::endian::native == std::endian::little) word = __builtin_bswap64(word);
  return word << position % 8;
}

// A value whose first bit is 0 is negative, with its bits inverted.
int16_t ValueOf(uint64_t bits, HuffmanTable::Code code) {
  const uint64_t rest = bits << code.code_bits;
  const auto negative = static_cast<uint64_t>(static_cast<int64_t>(~rest) >> 63);
  const uint64_t magnitude = (rest ^ negative) >> 1 >> (63 - code.value_bits);
  return static_cast<int16_t>((magnitude ^ negative) - negative);
}

}  // namespace

HuffmanTable::HuffmanTable(std::span<const uint8_t, 16> counts,
                           std::span<const uint8_t, 256> symbols) {
  std::ranges::copy(symbols, symbols_.begin());
  for (int length = 1, code = 0, place = 0; length <= 16; ++length, code *= 2) {
    FF_REQUIRE(code + counts[length - 1] <= 1 << length && place + counts[length - 1] <= 256);
    offsets_[length] = place - code;
    for (int i = 0; i < counts[length - 1]; ++i, ++code, ++place) {
      if (length > kQuickBits) continue;
      std::fill_n(&quick_[code << (kQuickBits - length)], 1 << (kQuickBits - length),
                  CodeOf(length, symbols[place]));
    }
    ends_[length] = code << (16 - length);
  }
}

HuffmanTable::Code HuffmanTable::FindLong(uint64_t bits) const {
  const auto start = static_cast<uint32_t>(bits >> 48);
  for (int length = kQuickBits + 1; length <= 16; ++length) {
    if (start < ends_[length])
      return CodeOf(length, symbols_[static_cast<int>(start >> (16 - length)) + offsets_[length]]);
  }
  return {0, 0, 0, 64};  // A step out of the block, which is refused.
}

JpegScan::JpegScan(std::string_view data, std::vector<Block> blocks, int restart_interval)
    : blocks_(std::move(blocks)), restart_interval_(restart_interval) {
  bytes_.reserve(data.size() + kSpareBytes);
  const auto* next = reinterpret_cast<const uint8_t*>(data.data());
  for (const uint8_t* const end = next + data.size(); next < end;) {
    const auto* mark = static_cast<const uint8_t*>(std::memchr(next, 0xFF, end - next));
    bytes_.insert(bytes_.end(), next, mark ? mark : end);
    if (mark == nullptr || mark + 1 == end) break;
    if (mark[1] == 0) {
      bytes_.push_back(0xFF);
    } else if (mark[1] == 0xD0 + interval_ends_.size() % 8) {
      interval_ends_.push_back(bytes_.size());
    } else {
      break;
    }
    next = mark + 2;
  }
  interval_ends_.push_back(bytes_.size());
  bytes_.resize(bytes_.size() + kSpareBytes);
}

bool JpegScan::ReadUnit(int16_t* const* blocks) {
  // After giving up, the position or the interval may lie beyond the data.
  FF_REQUIRE(interval_ < interval_ends_.size() && position_ <= 8 * interval_ends_[interval_]);
  if (restart_interval_ > 0 && units_read_++ == restart_interval_) {
    position_ = 8 * interval_ends_[interval_];
    if (++interval_ == interval_ends_.size()) return false;
    units_read_ = 1;
    levels_ = {};
  }
  return (blocks ? ReadBlocks<true>(blocks) : ReadBlocks<false>(blocks)) &&
         position_ <= 8 * interval_ends_[interval_];
}

template <bool kStores>
bool JpegScan::ReadBlocks(int16_t* const* blocks) {
  const uint8_t* const bytes = bytes_.data();
  size_t position = position_;
  for (const Block& block : blocks_) {
    int16_t* const out = kStores ? *blocks++ : nullptr;
    uint64_t bits = BitsAt(bytes, position);
    HuffmanTable::Code code = block.dc->Find(bits);
    if (code.total_bits == 0) return false;
    int16_t& level = levels_[block.component];
    level = static_cast<int16_t>(level + ValueOf(bits, code));
    if constexpr (kStores) out[0] = level;

    const HuffmanTable& table = *block.ac;
    for (int k = 0; k < 63;) {
      // What is left of the last load holds the next code, so its look-up need not wait for this
      // one.
      const uint64_t rest = bits << code.total_bits;
      position += code.total_bits;
      bits = BitsAt(bytes, position);
      code = table.Find(rest);
      k += code.step;
      if (k >= HuffmanTable::kEndOfBlock) break;
      if (k > 63) return false;
      if constexpr (kStores) out[kPlaces[k]] = ValueOf(bits, code);
    }
    position += code.total_bits;
  }
  position_ = position;
  return true;
}

}  // namespace framefeed::internal

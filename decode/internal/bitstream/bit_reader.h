#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace framefeed::internal {

// Reads a bitstream, most significant bit first. Past the end it gives zeros and is no longer ok.
class BitReader {
 public:
  // With `escaped`, the 3 in each 0 0 3 is dropped, as H.264 and HEVC require.
  explicit BitReader(std::span<const uint8_t> bytes, bool escaped = false)
      : bytes_(bytes), escaped_(escaped) {}

  bool ok() const { return ok_; }

  bool Flag() {
    if (bits_left_ == 0) Refill();
    return (byte_ >> --bits_left_) & 1;
  }

  // Only the last 32 are returned.
  uint32_t Bits(int64_t count) {
    uint32_t value = 0;
    while (count-- > 0 && ok_) value = value << 1 | static_cast<uint32_t>(Flag());
    return value;
  }

  uint32_t Golomb() {
    int zeros = 0;
    while (ok_ && !Flag()) ok_ = ok_ && ++zeros < 31;
    return (uint32_t{1} << zeros) - 1 + Bits(zeros);
  }

  int64_t SignedGolomb() {
    const int64_t code = Golomb();
    return code % 2 == 1 ? (code + 1) / 2 : -code / 2;
  }

  // Requires a position between two bytes.
  void SkipBytes(int64_t count) {
    while (count-- > 0 && ok_) Refill();
    bits_left_ = 0;
  }

  void SkipGolombs(int64_t count) {
    while (count-- > 0 && ok_) Golomb();
  }

 private:
  void Refill() {
    if (escaped_ && zeros_ >= 2 && next_ < bytes_.size() && bytes_[next_] == 3) {
      ++next_;
      zeros_ = 0;
    }
    ok_ = ok_ && next_ < bytes_.size();
    byte_ = ok_ ? bytes_[next_++] : 0;
    zeros_ = byte_ == 0 ? zeros_ + 1 : 0;
    bits_left_ = 8;
  }

  std::span<const uint8_t> bytes_;
  bool escaped_;
  bool ok_ = true;
  size_t next_ = 0;
  int zeros_ = 0;
  uint8_t byte_ = 0;
  int bits_left_ = 0;
};

}  // namespace framefeed::internal

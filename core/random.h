#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "framefeed/core/precondition.h"

namespace framefeed {

// A keyed SplitMix64 stream. Its output and distributions are pinned by tests, because the standard
// library's differ between versions. A copy repeats the original's draws.
class Random {
 public:
  explicit Random(uint64_t key) : key_(key), state_(key) {}

  // An independent stream that depends on this one's key and `label`, not on its draws so far.
  Random Derive(uint64_t label) const { return Random(Mix(Mix(key_ + kGamma) ^ (label * kGamma))); }

  uint64_t Bits() { return Mix(state_ += kGamma); }

  // Uniform in [low, high).
  double Real(double low = 0, double high = 1) {
    return low + (high - low) * (static_cast<double>(Bits() >> 11) * 0x1p-53);
  }

  // Uniform in [low, high], both included. Requires low <= high.
  int64_t Integer(int64_t low, int64_t high) {
    FF_REQUIRE(low <= high);
    const uint64_t count = static_cast<uint64_t>(high) - static_cast<uint64_t>(low) + 1;
    if (count == 0) return static_cast<int64_t>(Bits());
    // Drawing again below 2^64 mod count removes the modulo's bias.
    uint64_t bits = Bits();
    while (bits < -count % count) bits = Bits();
    return static_cast<int64_t>(static_cast<uint64_t>(low) + bits % count);
  }

  template <typename T>
  void Shuffle(std::span<T> items) {
    for (int64_t i = std::ssize(items) - 1; i > 0; --i) std::swap(items[i], items[Integer(0, i)]);
  }

 private:
  static constexpr uint64_t kGamma = 0x9e3779b97f4a7c15;

  static uint64_t Mix(uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  uint64_t key_;
  uint64_t state_;
};

}  // namespace framefeed

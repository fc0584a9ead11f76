#pragma once

#include <array>
#include <cstdint>
#include <span>

// Lookup tables for one channel, and the statistics that some are made from.
namespace framefeed::kernels {

using LevelTable = std::array<uint8_t, 256>;

// Replaces each level by its entry.
void LookUp(const LevelTable& table, std::span<uint8_t> levels);

struct LevelSummary {
  int least = 255;
  int most = 0;
  int64_t sum = 0;

  bool operator==(const LevelSummary&) const = default;
};

LevelSummary Summarize(std::span<const uint8_t> levels);

std::array<int64_t, 256> Histogram(std::span<const uint8_t> levels);

}  // namespace framefeed::kernels

#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace framefeed::kernels {

// Makes one grey plane from planes of red, green and blue, which must each be as long as it. Levels
// get Pillow's weights and rounding.
void Luma(std::span<const uint8_t> rgb, std::span<uint8_t> grey);
void Luma(std::array<float, 3> weights, std::span<const float> rgb, std::span<float> grey);

}  // namespace framefeed::kernels

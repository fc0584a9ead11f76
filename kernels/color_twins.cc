#include "framefeed/kernels/color_twins.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace framefeed::kernels {

namespace {

int Share(int part, int whole, int scale) {
  const auto factor = static_cast<int>(std::lrint(4096.0 * scale / std::max(whole, 1)));
  return (part * factor + 2048) >> 12;
}

uint32_t Scrambled(uint32_t bits) {
  bits = (bits ^ (bits >> 16)) * 0x85ebca6b;
  bits = (bits ^ (bits >> 13)) * 0xc2b2ae35;
  return bits ^ (bits >> 16);
}

double NoiseAt(const NormalNoise& noise, size_t index, size_t count) {
  const size_t half = (count + 1) / 2;
  const uint32_t place = Scrambled(static_cast<uint32_t>((index % half) ^ noise.key));
  const auto uniform = [&](uint64_t key) {
    return ((Scrambled(static_cast<uint32_t>(place ^ key)) >> 9) + 0.5) * 0x1p-23;
  };
  const double radius = std::sqrt(-2 * std::log(uniform(noise.key >> 32)));
  const double angle = 2 * std::numbers::pi * uniform(~noise.key >> 32);
  return noise.mean + noise.sigma * radius * (index < half ? std::cos(angle) : std::sin(angle));
}

}  // namespace

void RgbToHsvScalar(const LevelPlanes& frame) {
  for (int64_t i = 0; i < frame.area(); ++i) {
    const int r = frame.Channel(0)[i];
    const int g = frame.Channel(1)[i];
    const int b = frame.Channel(2)[i];
    const int high = std::max({r, g, b});
    const int chroma = high - std::min({r, g, b});
    const int sixths = high == r ? g - b : high == g ? b - r + 2 * chroma : r - g + 4 * chroma;
    frame.Channel(0)[i] = (Share(sixths, chroma, kHueSteps / 6) + kHueSteps) % kHueSteps;
    frame.Channel(1)[i] = Share(chroma, high, 255);
    frame.Channel(2)[i] = high;
  }
}

void HsvToRgbScalar(const LevelPlanes& frame) {
  for (int64_t i = 0; i < frame.area(); ++i) {
    const double sixths = frame.Channel(0)[i] * 6.0 / kHueSteps;
    const double saturation = frame.Channel(1)[i] / 255.0;
    const double value = frame.Channel(2)[i];
    for (int c = 0; c < 3; ++c) {
      const double place = std::fmod(sixths + 5 - 2 * c, 6);
      const double drop = std::clamp(std::min(place, 4 - place), 0.0, 1.0);
      frame.Channel(c)[i] = static_cast<uint8_t>(value * (1 - saturation * drop));
    }
  }
}

void LumaScalar(std::span<const uint8_t> rgb, std::span<uint8_t> grey) {
  const size_t area = grey.size();
  for (size_t i = 0; i < area; ++i)
    grey[i] = (19595 * rgb[i] + 38470 * rgb[area + i] + 7471 * rgb[2 * area + i] + 32768) >> 16;
}

void LumaScalar(std::array<float, 3> weights, std::span<const float> rgb, std::span<float> grey) {
  const size_t area = grey.size();
  for (size_t i = 0; i < area; ++i)
    grey[i] = weights[0] * rgb[i] + weights[1] * rgb[area + i] + weights[2] * rgb[2 * area + i];
}

void AddNoiseScalar(const NormalNoise& noise, std::span<uint8_t> values) {
  for (size_t i = 0; i < values.size(); ++i) {
    const int sum = values[i] + static_cast<int>(255 * NoiseAt(noise, i, values.size()));
    values[i] = static_cast<uint8_t>(noise.clip ? std::clamp(sum, 0, 255) : sum);
  }
}

void AddNoiseScalar(const NormalNoise& noise, std::span<float> values) {
  for (size_t i = 0; i < values.size(); ++i) {
    const double sum = values[i] + NoiseAt(noise, i, values.size());
    values[i] = static_cast<float>(noise.clip ? std::clamp(sum, 0.0, 1.0) : sum);
  }
}

}  // namespace framefeed::kernels

#pragma once

#include <cstdint>
#include <span>

namespace framefeed::kernels {

struct ColorStep {
  enum class Kind {
    kBrightness,  // These three mix the frame, by `amount`, with black,
    kContrast,    // with its mean grey,
    kSaturation,  // and with its grey version.
    kHue,         // Turns the hue by `amount` of a full circle.
    kGrey,
    kOneChannel,  // Copies channel `amount` to the others.
  };

  Kind kind;
  float amount = 0;
};

// Changes a frame of three planes in place. Levels are truncated after mixing; floats run from 0
// to 1.
void ApplyColorStep(const ColorStep& step, std::span<uint8_t> frame);
void ApplyColorStep(const ColorStep& step, std::span<float> frame);

}  // namespace framefeed::kernels

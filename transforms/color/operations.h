#pragma once

#include <array>

#include "framefeed/render/frame_operation.h"

namespace framefeed {
using internal::FrameOperation;
using internal::FrameOperations;
}  // namespace framefeed

// Operations on levels, as Pillow defines them. Those that need colour leave grey pictures alone.
namespace framefeed::color {

FrameOperation Invert();
// Keeps the highest `bits`, from 0 to 8.
FrameOperation Posterize(int bits);
// Inverts the levels from `threshold` on.
FrameOperation Solarize(double threshold);
// Raises the levels below `threshold`.
FrameOperation SolarizeAdd(int addition, int threshold);
// These two stretch and flatten each channel's histogram.
FrameOperation Autocontrast();
FrameOperation Equalize();

// A factor of 1 changes nothing, and one of 0 gives black, the mean grey, the frame in grey, and
// the frame smoothed.
FrameOperation Brightness(double factor);
FrameOperation Contrast(double factor);
FrameOperation Saturation(double factor);
FrameOperation Sharpness(double factor);

// By a part of the full circle.
FrameOperation Hue(double turn);
FrameOperation Grey();
// Channel c gets what channel order[c] had.
FrameOperation PermuteChannels(std::array<int, 3> order);
// A radius is the number of taps on each side of the centre.
FrameOperation Gaussian(double sigma, int radius_x, int radius_y);

}  // namespace framefeed::color

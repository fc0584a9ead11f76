#pragma once

#include "framefeed/kernels/color_steps.h"
#include "framefeed/kernels/image_view.h"

namespace framefeed::kernels {

// What Renderer computes, one pixel at a time in double precision. For tests and benchmarks.
void RenderScalar(const ImageFormat& format, const PixelRecipe& recipe, const Planes& planes,
                  const FrameBuffer& output);

// Likewise for ApplyColorStep.
void ApplyColorStepScalar(const ColorStep& step, std::span<float> frame);

}  // namespace framefeed::kernels

#include "framefeed/kernels/scalar_twin.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "framefeed/kernels/taps.h"

namespace framefeed::kernels {
namespace {

double SampleAt(const ImageFormat& format, const Planes& planes, int component, int y, int x) {
  const Plane& plane = planes[format.packed ? 0 : component];
  if (format.packed) x = 3 * x + component;
  if (format.type == SampleType::kUint8) return plane.Row<uint8_t>(y)[x];
  if (format.type == SampleType::kUint16) return plane.Row<uint16_t>(y)[x];
  return plane.Row<float>(y)[x];
}

double Filtered(const ImageFormat& format, const Planes& planes, int component,
                const PlaneTaps& taps, int y, int x) {
  if (format.orientation.transpose) std::swap(x, y);
  double sum = 0;
  for (int i = 0; i < taps.y.count[y]; ++i) {
    for (int j = 0; j < taps.x.count[x]; ++j) {
      sum += SampleAt(format, planes, component, taps.y.first[y] + i, taps.x.first[x] + j) *
             taps.y.WeightsOf(y)[i] * taps.x.WeightsOf(x)[j];
    }
  }
  return sum;
}

}  // namespace

void RenderScalar(const ImageFormat& format, const PixelRecipe& recipe, const Planes& planes,
                  const FrameBuffer& output) {
  const PlaneTaps luma = MakeTaps(format, recipe, false);
  const PlaneTaps chroma = MakeTaps(format, recipe, true);
  const int step = output.channel_stride == 1 ? format.channels : 1;
  int64_t pixel = 0;
  for (int y = -recipe.top; y < recipe.canvas.height - recipe.top; ++y) {
    for (int x = -recipe.left; x < recipe.canvas.width - recipe.left; ++x, ++pixel) {
      const bool inside = y >= 0 && y < recipe.window.height && x >= 0 && x < recipe.window.width;
      double components[3] = {};
      for (int k = 0; inside && k < format.channels; ++k) {
        components[k] = Filtered(format, planes, k, k == 0 ? luma : chroma, y, x);
      }
      for (int c = 0; c < format.channels; ++c) {
        double level = format.color.offset[c];
        for (int k = 0; k < 3; ++k) level += format.color.gain[c][k] * components[k];
        if (format.type != SampleType::kFloat32) level = std::clamp(level, 0.0, 255.0);
        const double value = inside ? level * recipe.scale[c] + recipe.bias[c] : recipe.fill[c];
        const int64_t at = pixel * step + c * output.channel_stride;
        if (recipe.dtype == DType::kUint8) {
          output.data[at] = static_cast<std::byte>(std::lround(std::clamp(value, 0.0, 255.0)));
        } else {
          reinterpret_cast<float*>(output.data)[at] = static_cast<float>(value);
        }
      }
    }
  }
}

}  // namespace framefeed::kernels

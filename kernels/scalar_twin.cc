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

// Through HSV, by the six sectors of its circle.
ChannelValues TurnHue(ChannelValues rgb, double turn) {
  const auto [r, g, b] = rgb;
  const auto [low, high] = std::ranges::minmax(rgb);
  if (low == high) return rgb;
  const double chroma = high - low;
  double hue = high == r   ? (g - b) / chroma
               : high == g ? 2 + (b - r) / chroma
                           : 4 + (r - g) / chroma;
  hue = std::fmod(hue + 6 * turn + 12, 6);
  const auto rising = static_cast<float>(low + chroma * std::fmod(hue, 1));
  const float falling = high + low - rising;
  const ChannelValues sectors[] = {{high, rising, low}, {falling, high, low},
                                   {low, high, rising}, {low, falling, high},
                                   {rising, low, high}, {high, low, falling}};
  return sectors[static_cast<int>(hue)];
}

}  // namespace

void ApplyColorStepScalar(const ColorStep& step, std::span<float> frame) {
  using Kind = ColorStep::Kind;
  const size_t area = frame.size() / 3;
  const auto grey_at = [&](size_t i) {
    return 0.299F * frame[i] + 0.587F * frame[area + i] + 0.114F * frame[2 * area + i];
  };
  double mean = 0;
  for (size_t i = 0; step.kind == Kind::kContrast && i < area; ++i)
    mean += grey_at(i) / static_cast<double>(area);
  for (size_t i = 0; i < area; ++i) {
    ChannelValues rgb = {frame[i], frame[area + i], frame[2 * area + i]};
    if (step.kind == Kind::kHue) {
      rgb = TurnHue(rgb, step.amount);
    } else if (step.kind == Kind::kGrey || step.kind == Kind::kOneChannel) {
      rgb.fill(step.kind == Kind::kGrey ? grey_at(i) : float{rgb[static_cast<int>(step.amount)]});
    } else {
      const float other = step.kind == Kind::kSaturation ? grey_at(i) : static_cast<float>(mean);
      for (float& value : rgb)
        value = std::clamp(step.amount * value + (1 - step.amount) * other, 0.F, 1.F);
    }
    for (int c = 0; c < 3; ++c) frame[c * area + i] = rgb[c];
  }
}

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

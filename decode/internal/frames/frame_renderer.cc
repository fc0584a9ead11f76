#include "framefeed/decode/internal/frames/frame_renderer.h"

#include <cstring>

#include "framefeed/core/data/rect_checks.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/work_meter.h"

namespace framefeed::internal {
namespace {

using kernels::ImageFormat;
using kernels::SampleType;

// Enough for the views and repeats of one clip.
constexpr size_t kRenderersKept = 64;

// Whether `filled` still holds just what `target` is to get, as in windows that overlap. A sink may
// have changed or reused its buffer.
bool CanCopy(const FrameTarget& filled, const FrameTarget& target) {
  return filled.sink == nullptr && *filled.recipe == *target.recipe &&
         (filled.buffer.channel_stride == 1) == (target.buffer.channel_stride == 1);
}

void Copy(const FrameBuffer& from, int channels, const FrameTarget& to) {
  const int64_t element = ElementSize(to.recipe->dtype);
  const int64_t plane = element * to.recipe->canvas.height * to.recipe->canvas.width;
  const int parts = from.channel_stride == 1 ? 1 : channels;
  for (int part = 0; part < parts; ++part) {
    std::memcpy(to.buffer.data + part * to.buffer.channel_stride * element,
                from.data + part * from.channel_stride * element, plane * channels / parts);
  }
}

}  // namespace

Rect PixelsReadBy(const ImageFormat& format, PixelSource::Targets targets) {
  Rect read;
  for (const FrameTarget& target : targets) {
    if (target.recipe->window.height > 0)
      read = Union(read, kernels::PixelsRead(format, *target.recipe));
  }
  return read;
}

absl::Status FrameRenderer::Render(const DecodedFrame& frame, PixelSource::Targets targets) {
  const FrameTarget* previous = nullptr;
  for (const FrameTarget& target : targets) {
    const Rect& window = target.recipe->window;
    if (previous != nullptr && CanCopy(*previous, target)) {
      Copy(previous->buffer, frame.format.channels, target);
    } else if (tone_map_ && frame.hdr && window.height > 0 && window.width > 0) {
      RenderMapped(frame.format, frame.planes, *frame.hdr, target);
    } else {
      RendererFor(frame.format, *target.recipe).Run(frame.planes, target.buffer);
    }
    FF_RETURN_IF_ERROR(target.Filled());
    previous = &target;
  }
  return absl::OkStatus();
}

void FrameRenderer::RenderMapped(const ImageFormat& format, const kernels::Planes& planes,
                                 kernels::HdrSignal signal, const FrameTarget& target) {
  const PixelRecipe& recipe = *target.recipe;
  const Size size = recipe.window.size();
  const int64_t stride = (int64_t{size.height} * size.width + 7) / 8 * 8;
  mapped_.resize(3 * stride);
  auto* const bytes = reinterpret_cast<std::byte*>(mapped_.data());
  const PixelRecipe geometry = {.source = recipe.source,
                                .resized = recipe.resized,
                                .filter = recipe.filter,
                                .window = recipe.window,
                                .flip = recipe.flip,
                                .canvas = size,
                                .dtype = DType::kFloat32};
  RendererFor(format, geometry).Run(planes, {bytes, stride});
  {
    const WorkScope transforming(Work::kTransforming);
    kernels::ToneMap(signal.transfer, signal.bt2020, mapped_.data(), stride);
  }

  PixelRecipe rest = recipe;
  rest.source = rest.window = {0, 0, size.height, size.width};
  rest.resized = size;
  rest.flip = false;
  kernels::Planes levels;
  for (int c = 0; c < 3; ++c) levels[c] = {bytes + 4 * stride * c, int64_t{4} * size.width};
  RendererFor({.size = size, .type = SampleType::kFloat32}, rest).Run(levels, target.buffer);
}

kernels::Renderer& FrameRenderer::RendererFor(const ImageFormat& format,
                                              const PixelRecipe& recipe) {
  for (Kept& kept : renderers_) {
    if (kept.recipe == recipe && kept.renderer.format() == format) return kept.renderer;
  }
  if (renderers_.size() == kRenderersKept) renderers_.erase(renderers_.begin());
  renderers_.push_back({recipe, kernels::Renderer(format, recipe)});
  return renderers_.back().renderer;
}

}  // namespace framefeed::internal

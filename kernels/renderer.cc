#include "framefeed/kernels/renderer.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "framefeed/core/data/rect_checks.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/kernels/element_types.h"
#include "framefeed/kernels/yuv_to_rgb.h"

namespace framefeed::kernels {
namespace {

// Repeats a pixel of `step` elements, by copying ever longer runs.
template <typename T>
void Repeat(const T* pixel, int step, int64_t pixels, T* to) {
  const int64_t count = pixels * step;
  if (count > 0) std::copy_n(pixel, step, to);
  for (int64_t done = step; done < count; done *= 2)
    std::copy_n(to, std::min(done, count - done), to + done);
}

// Fills the canvas around the window.
template <typename T>
void Pad(const PixelRecipe& recipe, int channels, int step, const WindowView& canvas) {
  T fill[3];
  for (int c = 0; c < 3; ++c) {
    const float value =
        std::is_integral_v<T> ? std::round(std::clamp(recipe.fill[c], 0.F, 255.F)) : recipe.fill[c];
    fill[c] = hwy::ConvertScalarTo<T>(value);
  }
  const int right = recipe.left + recipe.window.width;
  const int bottom = recipe.top + recipe.window.height;
  for (int c = 0; c < channels; c += step) {
    // The first row of each kind is a pattern for the others.
    const T* bare_row = nullptr;
    const T* row_beside = nullptr;
    for (int y = 0; y < recipe.canvas.height; ++y) {
      T* const row = canvas.Row<T>(y) + c * canvas.channel_stride;
      const bool beside = y >= recipe.top && y < bottom;
      const T*& pattern = beside ? row_beside : bare_row;
      const auto paint = [&](int64_t from, int64_t to) {
        if (pattern == nullptr) return Repeat(fill + c, step, to - from, row + from * step);
        std::copy(pattern + from * step, pattern + to * step, row + from * step);
      };
      if (beside) paint(0, recipe.left);
      paint(beside ? right : 0, recipe.canvas.width);
      if (pattern == nullptr) pattern = row;
    }
  }
}

// Copies a dense picture with kStep elements per pixel upright, in strips that fit the cache.
template <typename T, int kStep>
void Reorient(const T* from, Orientation turn, Size to_size, T* to, int64_t row_stride) {
  int64_t step_x = kStep * (turn.transpose ? int64_t{to_size.height} : 1);
  int64_t step_y = kStep * (turn.transpose ? 1 : int64_t{to_size.width});
  if (turn.mirror_x) from += (to_size.width - 1) * std::exchange(step_x, -step_x);
  if (turn.mirror_y) from += (to_size.height - 1) * std::exchange(step_y, -step_y);
  const int strip = turn.transpose ? 128 : to_size.width;
  for (int left = 0; left < to_size.width; left += strip) {
    const int right = std::min(left + strip, to_size.width);
    for (int64_t y = 0; y < to_size.height; ++y) {
      const T* const source = from + y * step_y;
      T* const row = to + y * row_stride;
      for (int64_t x = left; x < right; ++x) {
        std::memcpy(static_cast<void*>(row + x * kStep), source + x * step_x, sizeof(T) * kStep);
      }
    }
  }
}

// Where a rectangle of the upright picture lies in the stored one.
Rect Stored(const ImageFormat& format, Rect rect) {
  const Size upright = format.orientation.Apply(format.full_size());
  if (format.orientation.mirror_x) rect.left = upright.width - rect.left - rect.width;
  if (format.orientation.mirror_y) rect.top = upright.height - rect.top - rect.height;
  return format.orientation.transpose ? Rect{rect.left, rect.top, rect.width, rect.height} : rect;
}

// A recipe's crop of a reduced picture in its upright stored pixels, if it has whole ones and the
// filter treats them as any others.
std::optional<Rect> WholePixelsOf(const ImageFormat& format, const PixelRecipe& recipe) {
  const Reduction& reduction = *format.reduction;
  const Rect full = Stored(format, recipe.source);
  bool are_whole = true;
  const auto scaled = [&](int length, double scale) {
    are_whole = are_whole && std::abs(std::remainder(length * scale, 1)) < 1e-6;
    return static_cast<int>(std::lround(length * scale));
  };
  Rect rect = {scaled(full.top, reduction.scale_y), scaled(full.left, reduction.scale_x),
               scaled(full.height, reduction.scale_y), scaled(full.width, reduction.scale_x)};
  const Orientation& turn = format.orientation;
  const Size upright = turn.Apply(format.size);
  if (turn.transpose) rect = {rect.left, rect.top, rect.width, rect.height};
  if (turn.mirror_x) rect.left = upright.width - rect.left - rect.width;
  if (turn.mirror_y) rect.top = upright.height - rect.top - rect.height;
  const bool filters_alike = !reduction.is_blurred || (rect.size() == recipe.resized &&
                                                       recipe.filter != Filter::kAntialiasCubic);
  return are_whole && filters_alike ? std::optional(rect) : std::nullopt;
}

// The stored pixels of a reduced picture within a filter's reach of a rectangle of the full one.
Rect Reduced(const ImageFormat& format, const Rect& full) {
  constexpr int kReach = 4;
  const auto span = [](int start, int length, double scale, int extent) {
    const int first = std::max(static_cast<int>(start * scale) - kReach, 0);
    const int end = static_cast<int>(std::ceil((start + length) * scale)) + kReach;
    return std::pair(first, std::min(end, extent) - first);
  };
  const auto [top, height] =
      span(full.top, full.height, format.reduction->scale_y, format.size.height);
  const auto [left, width] =
      span(full.left, full.width, format.reduction->scale_x, format.size.width);
  return {top, left, height, width};
}

}  // namespace

Rect PixelsRead(const ImageFormat& format, const PixelRecipe& recipe) {
  // Along one axis of the source window: the first pixel read, and how many.
  const auto span = [](int from, int to, int start, int length) {
    const double ratio = static_cast<double>(from) / to;
    const double reach = from == to ? 0 : 2 * std::max(ratio, 1.0) + 1;  // The widest filter's.
    const auto first = static_cast<int>(std::max(start * ratio - reach, 0.0));
    return std::pair(
        first, static_cast<int>(std::min<double>((start + length) * ratio + reach, from)) - first);
  };
  const Rect& window = recipe.window;
  const auto [top, height] =
      span(recipe.source.height, recipe.resized.height, window.top, window.height);
  const auto [left, width] =
      span(recipe.source.width, recipe.resized.width, window.left, window.width);
  const Rect read =
      Stored(format, {recipe.source.top + top, recipe.source.left + left, height, width});
  return format.reduction ? Reduced(format, read) : read;
}

Renderer::Renderer(const ImageFormat& format, const PixelRecipe& recipe)
    : given_format_(format), format_(format), recipe_(recipe) {
  FF_REQUIRE(internal::LiesInside(recipe.source, format.orientation.Apply(format.full_size())));
  if (const auto whole = format.reduction ? WholePixelsOf(format, recipe) : std::nullopt) {
    format_.reduction.reset();
    recipe_.source = *whole;
  }
}

void Renderer::Run(const Planes& planes, const FrameBuffer& output) {
  const internal::WorkScope transforming(internal::Work::kTransforming);
  WithElementType(recipe_.dtype,
                  [&]<typename T>(std::type_identity<T>) { RunAs<T>(planes, output); });
}

template <typename T>
void Renderer::RunAs(const Planes& planes, const FrameBuffer& output) {
  const int step = output.channel_stride == 1 ? format_.channels : 1;
  WindowView view = {output.data, int64_t{recipe_.canvas.width} * step, output.channel_stride};
  if (recipe_.pads()) Pad<T>(recipe_, format_.channels, step, view);
  const Size size = recipe_.window.size();
  if (size.height == 0 || size.width == 0) return;
  view.data += (recipe_.top * view.row_stride + int64_t{recipe_.left} * step) * sizeof(T);

  const bool has_short_cuts = !format_.reduction;
  if (has_short_cuts && CanConvertPacked(format_, recipe_, view.interleaved()))
    return ConvertPacked(format_, recipe_, planes[0], view);
  if (has_short_cuts && CanConvertPlanes(format_, recipe_, view.interleaved()))
    return ConvertPlanes(format_, recipe_, planes, view);
  if (has_short_cuts && NearestCopier::Handles(format_, recipe_)) {
    if (!copier_) copier_.emplace(format_, recipe_);
    return copier_->Run(planes[0], view);
  }
  if (has_short_cuts && Enlarger::Handles(format_, recipe_, view.interleaved())) {
    if (!enlarger_) enlarger_.emplace(format_, recipe_);
    return enlarger_->Run(planes[0], view);
  }

  // The resampler mirrors by itself, and the direct conversion keeps the stored orientation.
  const bool direct = has_short_cuts && view.interleaved() && CanConvertDirectly(format_, recipe_);
  const Orientation& stored = format_.orientation;
  const Orientation turn = {stored.transpose, direct && stored.mirror_x != recipe_.flip,
                            direct && stored.mirror_y};
  const auto render = [&](const WindowView& to) {
    if (direct) return ConvertDirectly(format_, Stored(format_, recipe_.source), planes, to);
    if (!resampler_) resampler_.emplace(format_, recipe_);
    resampler_->Run(planes, to);
  };
  if (turn == Orientation{}) return render(view);

  const int64_t area = int64_t{size.height} * size.width;
  unturned_.resize(area * format_.channels * sizeof(T));
  const WindowView scratch = {unturned_.data(), int64_t{turn.Apply(size).width} * step,
                              view.interleaved() ? 1 : area};
  render(scratch);
  if (step == 3)
    return Reorient<T, 3>(scratch.Row<T>(0), turn, size, view.Row<T>(0), view.row_stride);
  for (int c = 0; c < format_.channels; ++c) {
    Reorient<T, 1>(scratch.Row<T>(0) + c * area, turn, size,
                   view.Row<T>(0) + c * view.channel_stride, view.row_stride);
  }
}

}  // namespace framefeed::kernels

#include "framefeed/core/data/picture.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/data/rect_checks.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/work_meter.h"

namespace framefeed {
namespace {

PixelRecipe Cropped(PixelRecipe recipe, const Rect& rect) {
  Rect& window = recipe.window;
  // The part of the window that the crop keeps, relative to the window as shown.
  const int top = std::clamp(rect.top - recipe.top, 0, window.height);
  const int bottom = std::clamp(rect.top + rect.height - recipe.top, 0, window.height);
  const int left = std::clamp(rect.left - recipe.left, 0, window.width);
  const int right = std::clamp(rect.left + rect.width - recipe.left, 0, window.width);
  window = {window.top + top, window.left + (recipe.flip ? window.width - right : left),
            bottom - top, right - left};
  recipe.canvas = rect.size();
  recipe.top = std::max(recipe.top - rect.top, 0);
  recipe.left = std::max(recipe.left - rect.left, 0);
  if (window.height == 0 || window.width == 0) {
    window = {};
    recipe.top = recipe.left = 0;
  } else if (!recipe.resizes()) {
    // Moving the crop to the source leaves room for a later resize.
    recipe.source = {recipe.source.top + window.top, recipe.source.left + window.left,
                     window.height, window.width};
    recipe.resized = window.size();
    window.top = window.left = 0;
  }
  return recipe;
}

bool CanResize(const PixelRecipe& recipe, Filter filter, DType source_dtype) {
  if (recipe.resizes() || recipe.pads()) return false;
  // Nearest is not symmetric, so it does not commute with a flip.
  if (IsNearest(filter)) return !recipe.flip;
  // A cubic's overshoot is clamped in integer pictures only.
  const bool overshoots = filter == Filter::kCubic || filter == Filter::kAntialiasCubic;
  return !overshoots || recipe.dtype == source_dtype;
}

}  // namespace

Picture::Picture(std::shared_ptr<const PixelSource> source, std::vector<int64_t> frames, int clips,
                 bool is_clip)
    : source_(std::move(source)),
      frames_(std::move(frames)),
      clips_(clips),
      is_clip_(is_clip),
      recipes_{PixelRecipe::Identity(source_->frame_size(), source_->dtype())} {}

Picture Picture::Images(std::shared_ptr<const PixelSource> source, std::vector<int64_t> frames) {
  const int views = static_cast<int>(frames.size());
  return Picture(std::move(source), std::move(frames), views, false);
}

Picture Picture::Clip(std::shared_ptr<const PixelSource> source, std::vector<int64_t> frames,
                      int clips) {
  FF_REQUIRE(clips > 0 && std::ssize(frames) % clips == 0);
  return Picture(std::move(source), std::move(frames), clips, true);
}

Shape PictureForm::shape() const {
  Shape shape;
  if (views > 1) shape.push_back(views);
  if (layout == Layout::kCTHW) shape.push_back(channels);
  if (is_clip) shape.push_back(frames_per_view);
  if (layout == Layout::kTCHW) shape.push_back(channels);
  shape.push_back(size.height);
  shape.push_back(size.width);
  if (layout == Layout::kTHWC) shape.push_back(channels);
  return shape;
}

FrameBuffer PictureForm::BufferOf(int64_t position, std::byte* output, DType dtype) const {
  const int64_t plane = int64_t{size.height} * size.width;
  if (layout != Layout::kCTHW) {
    return {output + position * channels * plane * ElementSize(dtype),
            layout == Layout::kTCHW ? plane : 1};
  }
  const int64_t time = position % frames_per_view;
  return {output + ((position - time) * channels + time) * plane * ElementSize(dtype),
          plane * frames_per_view};
}

Tensor SizeTensor(Size size) {
  return Tensor::Of(std::vector<int64_t>{size.height, size.width}, {2});
}

void Picture::Crops(std::span<const Rect> rects) {
  FF_REQUIRE(!rects.empty());
  for (const Rect& rect : rects)
    FF_REQUIRE(internal::LiesInside(rect, size()) && rect.size() == rects[0].size());
  std::vector<PixelRecipe> cropped;
  for (const PixelRecipe& recipe : recipes_) {
    for (const Rect& rect : rects) cropped.push_back(Cropped(recipe, rect));
  }
  recipes_ = std::move(cropped);
}

void Picture::Flip() {
  for (PixelRecipe& recipe : recipes_) {
    recipe.flip = !recipe.flip;
    recipe.left = recipe.canvas.width - recipe.left - recipe.window.width;
  }
}

void Picture::Affine(const ChannelValues& scale, const ChannelValues& bias) {
  for (PixelRecipe& recipe : recipes_) {
    for (int c = 0; c < 3; ++c) {
      recipe.scale[c] *= scale[c];
      recipe.bias[c] = recipe.bias[c] * scale[c] + bias[c];
      recipe.fill[c] = recipe.fill[c] * scale[c] + bias[c];
    }
    recipe.dtype = DType::kFloat32;
  }
}

void Picture::Standardize(std::span<const double> mean, std::span<const double> deviation) {
  FF_REQUIRE(mean.size() <= 1 || mean.size() == 3);
  FF_REQUIRE(deviation.size() <= 1 || deviation.size() == 3);
  ChannelValues scale;
  ChannelValues bias;
  for (size_t c = 0; c < 3; ++c) {
    const double divisor = deviation.empty() ? 1 : deviation[c % deviation.size()];
    scale[c] = static_cast<float>(1 / divisor);
    bias[c] = mean.empty() ? 0 : static_cast<float>(-mean[c % mean.size()] / divisor);
  }
  Affine(scale, bias);
}

void Picture::SelectFrames(std::span<const int64_t> positions) {
  std::vector<int64_t> kept;
  for (int clip = 0; clip < clips_; ++clip) {
    for (const int64_t position : positions) {
      FF_REQUIRE(position >= 0 && position < frames_per_view());
      kept.push_back(frames_[clip * frames_per_view() + position]);
    }
  }
  frames_ = std::move(kept);
}

bool Picture::TryResize(Size new_size, Filter filter) {
  if (new_size == size()) return true;
  for (const PixelRecipe& recipe : recipes_) {
    if (!CanResize(recipe, filter, source_->dtype())) return false;
  }
  for (PixelRecipe& recipe : recipes_) {
    recipe.resized = recipe.canvas = new_size;
    recipe.window = {0, 0, new_size.height, new_size.width};
    recipe.filter = filter;
  }
  return true;
}

bool Picture::TryPad(Size canvas, int top, int left, const ChannelValues& fill) {
  if (canvas == size()) return true;
  for (const PixelRecipe& recipe : recipes_) {
    if (recipe.pads() && recipe.fill != fill) return false;
  }
  for (PixelRecipe& recipe : recipes_) {
    recipe.canvas = canvas;
    recipe.top += top;
    recipe.left += left;
    recipe.fill = fill;
  }
  return true;
}

absl::StatusOr<Tensor> Picture::Render(const BufferPool* pool) const try {
  FF_ASSIGN_OR_RETURN(Tensor tensor, Tensor::Allocate(dtype(), shape(), pool));
  FF_RETURN_IF_ERROR(RenderInto(tensor.data()));
  return tensor;
} catch (...) {
  return internal::StatusOfException();
}

absl::Status Picture::RenderInto(std::byte* output) const {
  return internal::Guarded([&]() -> absl::Status {
    const internal::WorkScope decoding(internal::Work::kDecoding);
    std::vector<FrameTarget> targets = Targets();
    const PictureForm layout = form();
    for (FrameTarget& target : targets)
      target.buffer = layout.BufferOf(target.position, output, dtype());
    return source_->Render(targets);
  });
}

std::vector<FrameTarget> Picture::Targets() const {
  const int64_t length = frames_per_view();
  std::vector<FrameTarget> targets;
  for (int clip = 0; clip < clips_; ++clip) {
    for (const PixelRecipe& recipe : recipes_) {
      for (int64_t t = 0; t < length; ++t) {
        targets.push_back({frames_[clip * length + t], &recipe, {}, std::ssize(targets)});
      }
    }
  }
  return targets;
}

}  // namespace framefeed

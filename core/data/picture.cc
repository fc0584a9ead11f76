#include "framefeed/core/data/picture.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/data/rect_checks.h"
#include "framefeed/core/data/render_pass.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/status.h"

namespace framefeed {
namespace {

float ValueFor(int channel, const ChannelValues& values) {
  return values[channel < 3 ? channel : 0];
}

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
    : is_clip_(is_clip) {
  FF_REQUIRE(clips > 0 && std::ssize(frames) % clips == 0);
  const PixelRecipe unchanged = PixelRecipe::Identity(source->frame_size(), source->format().dtype);
  const int64_t length = std::ssize(frames) / clips;
  for (int clip = 0; clip < clips; ++clip) {
    const auto first = frames.begin() + clip * length;
    views_.push_back({source, {first, first + length}, unchanged});
  }
}

Picture Picture::Images(std::shared_ptr<const PixelSource> source, std::vector<int64_t> frames) {
  const int views = static_cast<int>(frames.size());
  return Picture(std::move(source), std::move(frames), views, false);
}

Picture Picture::Clip(std::shared_ptr<const PixelSource> source, std::vector<int64_t> frames,
                      int clips) {
  return Picture(std::move(source), std::move(frames), clips, true);
}

Picture Picture::Stack(std::span<const Picture> pictures) {
  FF_REQUIRE(!pictures.empty());
  Picture stack = pictures[0];
  for (const Picture& picture : pictures.subspan(1)) {
    FF_REQUIRE(picture.size() == stack.size() && picture.dtype() == stack.dtype() &&
               picture.frames_per_view() == stack.frames_per_view());
    stack.views_.insert(stack.views_.end(), picture.views_.begin(), picture.views_.end());
  }
  return stack;
}

PixelFormat Picture::format() const {
  PixelFormat format = {size(), channels(), dtype()};
  if (format.dtype != DType::kUint8) return format;
  for (const internal::View& view : views_) format.KeepFractionsOf(view.source->format());
  return format;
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
  std::vector<internal::View> cropped;
  for (const internal::View& view : views_) {
    for (const Rect& rect : rects) {
      cropped.push_back({view.source, view.frames, Cropped(view.recipe, rect),
                         view.matrix.Then(Matrix2x3::Shift(-rect.left, -rect.top)), view.cache});
    }
  }
  views_ = std::move(cropped);
}

void Picture::Flip() {
  for (auto& [source, frames, recipe, matrix, cache] : views_) {
    recipe.flip = !recipe.flip;
    recipe.left = recipe.canvas.width - recipe.left - recipe.window.width;
    matrix = matrix.Then(Matrix2x3::Mirror(recipe.canvas.width));
  }
}

void Picture::AffineChannel(int channel, float scale, float bias) {
  for (internal::View& view : views_) {
    const ChannelRecipe old = view.recipe.Channel(channel);
    view.recipe.SetChannel(channel,
                           {old.scale * scale, old.bias * scale + bias, old.fill * scale + bias});
    view.recipe.dtype = DType::kFloat32;
  }
}

void Picture::Affine(const ChannelValues& scale, const ChannelValues& bias) {
  for (int c = 0, count = std::max(channels(), 3); c < count; ++c)
    AffineChannel(c, ValueFor(c, scale), ValueFor(c, bias));
}

void Picture::Standardize(std::span<const double> mean, std::span<const double> deviation) {
  for (int c = 0, count = std::max(channels(), 3); c < count; ++c) {
    const double divisor = deviation.empty() ? 1 : deviation[c % deviation.size()];
    AffineChannel(c, static_cast<float>(1 / divisor),
                  mean.empty() ? 0 : static_cast<float>(-mean[c % mean.size()] / divisor));
  }
}

void Picture::ScaleToUnitRange() {
  float scale = 1;
  if (dtype() == DType::kUint8) scale = 1 / 255.F;
  if (dtype() == DType::kUint16) scale = 1 / 65535.F;
  Affine({scale, scale, scale}, {0, 0, 0});
}

void Picture::SelectFrames(std::span<const int64_t> positions) {
  for (internal::View& view : views_) {
    std::vector<int64_t> kept;
    for (const int64_t position : positions) {
      FF_REQUIRE(position >= 0 && position < std::ssize(view.frames));
      kept.push_back(view.frames[position]);
    }
    view.frames = std::move(kept);
  }
}

bool Picture::TryResize(Size new_size, Filter filter) {
  if (new_size == size()) return true;
  for (const internal::View& view : views_) {
    if (!CanResize(view.recipe, filter, view.source->format().dtype)) return false;
  }
  const Matrix2x3 scaling = internal::Scaling(size(), new_size);
  for (auto& [source, frames, recipe, matrix, cache] : views_) {
    recipe.resized = recipe.canvas = new_size;
    recipe.window = {0, 0, new_size.height, new_size.width};
    recipe.filter = filter;
    matrix = matrix.Then(scaling);
  }
  return true;
}

bool Picture::TryPad(Size canvas, int top, int left, const ChannelValues& fill) {
  if (canvas == size()) return true;
  const int count = std::max(channels(), 3);
  for (const internal::View& view : views_) {
    for (int c = 0; c < count && view.recipe.pads(); ++c) {
      if (view.recipe.Channel(c).fill != ValueFor(c, fill)) return false;
    }
  }
  for (auto& [source, frames, recipe, matrix, cache] : views_) {
    recipe.canvas = canvas;
    recipe.top += top;
    recipe.left += left;
    for (int c = 0; c < count; ++c) {
      const ChannelRecipe old = recipe.Channel(c);
      recipe.SetChannel(c, {old.scale, old.bias, ValueFor(c, fill)});
    }
    matrix = matrix.Then(Matrix2x3::Shift(left, top));
  }
  return true;
}

void Picture::ShareFrames(const std::shared_ptr<FrameCache>& cache) {
  for (internal::View& view : views_) {
    if (!view.cache) view.cache = cache;
  }
}

absl::StatusOr<Tensor> Picture::Render(const BufferPool* pool, KeepFrames keep) const try {
  FF_ASSIGN_OR_RETURN(Tensor tensor, Tensor::Allocate(dtype(), shape(), pool));
  internal::RenderPass pass;
  pass.Add(*this, tensor.data(), keep);
  FF_RETURN_IF_ERROR(pass.Run());
  return tensor;
} catch (...) {
  return internal::StatusOfException();
}

}  // namespace framefeed

#include "framefeed/tools/command/preview/shown_frames.h"

#include <algorithm>
#include <cmath>

#include "framefeed/core/status.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed::command {

namespace {

constexpr int64_t kMostFrames = 8;
constexpr double kImageSide = 340;
constexpr double kFrameSide = 172;

// How a picture's values come from those of its first source, through all its stages.
struct Units {
  explicit Units(const Picture& picture) {
    for (const internal::View* view = picture.internal_views().data(); view != nullptr;) {
      for (int c = 0; c < 3; ++c) {
        bias[c] += scale[c] * view->recipe.bias[c];
        scale[c] *= view->recipe.scale[c];
      }
      from_levels = view->source->format().dtype == DType::kUint8;
      const std::vector<internal::View>& inputs = view->source->inputs();
      view = inputs.empty() ? nullptr : inputs.data();
    }
  }

  void Undo(Picture& picture) const {
    ChannelValues inverse;
    ChannelValues offset;
    for (int c = 0; c < 3; ++c) {
      inverse[c] = scale[c] == 0 ? 1 : 1 / scale[c];
      offset[c] = -bias[c] * inverse[c];
    }
    picture.Affine(inverse, offset);
  }

  ChannelValues scale = {1, 1, 1};
  ChannelValues bias = {0, 0, 0};
  bool from_levels = true;
};

}  // namespace

absl::StatusOr<Picture> WithPixels(const Picture& picture, const Tensor& pixels) {
  FF_ASSIGN_OR_RETURN(Picture changed, PictureOf(pixels, picture.layout(), picture.is_clip()));
  const Units units(picture);
  const bool stays_float = picture.dtype() == DType::kFloat32 && pixels.dtype() == DType::kFloat32;
  if (!stays_float || !units.from_levels) return changed;
  // A stop in levels lets the picture's units be found again.
  units.Undo(changed);
  for (internal::View& view : changed.internal_views()) view.recipe.dtype = DType::kUint8;
  FF_RETURN_IF_ERROR(Materialize(changed).status());
  changed.Affine(units.scale, units.bias);
  return changed;
}

absl::StatusOr<ShownFrames> ShownFrames::Of(Picture picture) {
  ShownFrames shown;
  const int64_t count = std::min(picture.frames_per_view(), kMostFrames);
  for (int64_t i = 0; i < count; ++i)
    shown.times.push_back(i * (picture.frames_per_view() - 1) / std::max<int64_t>(count - 1, 1));
  picture.SelectFrames(shown.times);

  const Units units(picture);
  units.Undo(picture);
  picture.SetLayout(Layout::kTHWC);
  // Rendering at the model's size first shows what a small size has lost.
  FF_RETURN_IF_ERROR(Materialize(picture).status());
  const Size size = picture.size();
  const double zoom = (count > 1 ? kFrameSide : kImageSide) / std::max(size.height, size.width);
  const auto zoomed = [&](int side) {
    return std::max(static_cast<int>(std::lround(side * zoom)), 1);
  };
  shown.size = {zoomed(size.height), zoomed(size.width)};
  FF_RETURN_IF_ERROR(ResizePicture(picture, shown.size,
                                   zoom > 1 ? Filter::kNearestPillow : Filter::kAntialiasLinear));
  FF_ASSIGN_OR_RETURN(const Tensor rendered, picture.Render());

  // A float source runs from 0 to 1, unless it was normalised before a step that forced its pixels.
  const std::span<const float> values = rendered.values<float>();
  float black = 0;
  float white = units.from_levels ? 255 : 1;
  for (const float value : values) {
    if (units.from_levels || !std::isfinite(value)) continue;
    black = std::min(black, value);
    white = std::max(white, value);
  }
  FF_ASSIGN_OR_RETURN(shown.pixels,
                      Tensor::Allocate(DType::kUint8, {picture.views(), count, shown.size.height,
                                                       shown.size.width, 3}));
  // It shows the first three channels, or the first of fewer.
  const int channels = picture.channels();
  for (size_t i = 0; uint8_t& level : shown.pixels.values<uint8_t>()) {
    const float value = values[i / 3 * channels + (channels < 3 ? 0 : i % 3)];
    const float share = std::isnan(value) ? 0 : (value - black) / (white - black);
    level = static_cast<uint8_t>(std::lround(255 * std::clamp(share, 0.F, 1.F)));
    ++i;
  }
  return shown;
}

}  // namespace framefeed::command

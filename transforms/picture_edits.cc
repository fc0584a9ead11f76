#include "framefeed/transforms/picture_edits.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "framefeed/core/data/channel_axis.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/kernels/band_renderer.h"
#include "framefeed/render/stage.h"

namespace framefeed {
namespace {

class TensorPixels final : public PixelSource {
 public:
  TensorPixels(Tensor pixels, Layout layout, Size size, int channels, int64_t length)
      : pixels_(std::move(pixels)),
        layout_(layout),
        length_(length),
        format_{.size = size,
                .channels = channels,
                .dtype = pixels_.dtype(),
                .packed = layout == Layout::kTHWC} {}

  PixelFormat format() const override { return {format_.size, format_.channels, format_.dtype}; }
  std::optional<int64_t> GroupOf(int64_t) const override { return std::nullopt; }

  absl::Status Decode(Targets targets, internal::RenderPass&) const override {
    std::optional<kernels::BandRenderer> renderer;
    const PixelRecipe* recipe = nullptr;
    for (const FrameTarget& target : targets) {
      FF_RETURN_IF_ERROR(CheckInterrupt());
      if (std::exchange(recipe, target.recipe) != target.recipe) renderer.emplace(format_, *recipe);
      renderer->Run(BandsOf(target.frame), target.buffer);
      FF_RETURN_IF_ERROR(target.Filled());
    }
    return absl::OkStatus();
  }

 private:
  kernels::Bands BandsOf(int64_t frame) const {
    const int64_t row = int64_t{format_.size.width} * ElementSize(format_.dtype);
    const int64_t plane = row * format_.size.height;
    // In the layout kCTHW, a clip's other frames lie between a frame's channels.
    const int64_t run = layout_ == Layout::kCTHW ? length_ : 1;
    const int64_t first = frame / run * format_.channels * run + frame % run;
    return {pixels_.data() + first * plane, format_.packed ? row * format_.channels : row,
            run * plane};
  }

  Tensor pixels_;
  Layout layout_;
  int64_t length_;
  kernels::BandFormat format_;
};

}  // namespace

absl::StatusOr<Picture> PictureOf(const Tensor& pixels, Layout layout, bool is_clip) {
  Shape axes = pixels.shape();
  const auto take = [&](bool present) -> int64_t {
    if (!present) return 1;
    if (axes.empty()) return -1;
    const int64_t extent = axes.back();
    axes.pop_back();
    return extent;
  };
  int64_t channels = take(layout == Layout::kTHWC);
  const int64_t width = take(true);
  const int64_t height = take(true);
  channels *= take(layout == Layout::kTCHW);
  const int64_t length = take(is_clip);
  channels *= take(layout == Layout::kCTHW);
  const int64_t views = take(!axes.empty());
  if (!axes.empty() || height < 0 || length < 0 || views < 1 || channels < 1 ||
      !IsPictureType(pixels.dtype())) {
    return InvalidArgument(Describe(pixels.dtype(), pixels.shape()),
                           " is not a picture of uint8, uint16, int16, int32 or float32");
  }
  if (channels > limits::kChannels)
    return LimitExceeded(channels, " channels are beyond the limit of ", limits::kChannels);
  FF_RETURN_IF_ERROR(CheckFrameSize(height, width));
  auto source = std::make_shared<TensorPixels>(
      pixels, layout, Size{static_cast<int>(height), static_cast<int>(width)}, channels, length);
  std::vector<int64_t> frames(views * length);
  std::iota(frames.begin(), frames.end(), 0);
  Picture picture =
      is_clip ? Picture::Clip(std::move(source), std::move(frames), static_cast<int>(views))
              : Picture::Images(std::move(source), std::move(frames));
  picture.SetLayout(layout);
  return picture;
}

absl::StatusOr<Picture> PictureOf(const Tensor& pixels) {
  const Shape& shape = pixels.shape();
  const bool is_clip = shape.size() > 3;
  const Layout usual = pixels.dtype() == DType::kFloat32 ? Layout::kCTHW : Layout::kTHWC;
  absl::StatusOr<Picture> picture = PictureOf(pixels, usual, is_clip);
  if (picture.ok() && (picture->channels() == 1 || picture->channels() == 3)) return picture;
  if (!IsPictureType(pixels.dtype()) || shape.size() < 2) return picture;
  if (is_clip && shape.back() <= 4) return PictureOf(pixels, Layout::kTHWC, is_clip);
  if (const std::optional<Layout> layout = internal::LayoutOfImage(shape))
    return PictureOf(pixels, *layout, is_clip);
  return InvalidArgument(Describe(pixels.dtype(), shape),
                         " does not tell which axis has the channels; give it as framefeed.Image "
                         "with channels_first, or as framefeed.Clip");
}

absl::StatusOr<Tensor> Materialize(Picture& picture) {
  FF_ASSIGN_OR_RETURN(Tensor pixels, picture.Render(nullptr, KeepFrames::kYes));
  FF_ASSIGN_OR_RETURN(Picture rendered, PictureOf(pixels, picture.layout(), picture.is_clip()));
  for (int view = 0; view < picture.views(); ++view) rendered.SetMatrix(view, picture.matrix(view));
  picture = std::move(rendered);
  return pixels;
}

void EditFrames(Picture& picture, const FrameEdit& edit) {
  internal::Restage(picture, edit, internal::EditedAs::kOwnType);
}

absl::Status ResizePicture(Picture& picture, Size size, Filter filter) {
  FF_RETURN_IF_ERROR(CheckFrameSize(size.height, size.width));
  while (!picture.TryResize(size, filter)) internal::Restage(picture);
  return absl::OkStatus();
}

absl::Status internal::CheckFill(const Picture& picture, const ChannelValues& fill) {
  const auto differs = [&](float value) {
    return value != fill[0] && !(std::isnan(value) && std::isnan(fill[0]));
  };
  if (picture.channels() <= 3 || std::ranges::none_of(fill, differs)) return absl::OkStatus();
  return InvalidArgument("a picture of ", picture.channels(), " channels needs one fill for all");
}

absl::Status internal::StandardizeEach(std::span<const double> mean,
                                       std::span<const double> deviation, Picture& picture) {
  for (const int64_t count : {std::ssize(mean), std::ssize(deviation)}) {
    if (count <= 1 || count == picture.channels()) continue;
    return InvalidArgument(
        "mean and std need one value or one for each channel, and the picture has ",
        picture.channels(), picture.channels() == 1 ? " channel" : " channels", ", not ", count);
  }
  picture.Standardize(mean, deviation);
  return absl::OkStatus();
}

absl::Status PadPicture(Picture& picture, Size canvas, int top, int left,
                        const ChannelValues& fill) {
  FF_RETURN_IF_ERROR(CheckFrameSize(canvas.height, canvas.width));
  FF_RETURN_IF_ERROR(internal::CheckFill(picture, fill));
  while (!picture.TryPad(canvas, top, left, fill)) internal::Restage(picture);
  return absl::OkStatus();
}

}  // namespace framefeed

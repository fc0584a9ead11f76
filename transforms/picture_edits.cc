#include "framefeed/transforms/picture_edits.h"

#include <numeric>
#include <optional>
#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/kernels/renderer.h"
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
                .type = pixels_.dtype() == DType::kUint8 ? kernels::SampleType::kUint8
                                                         : kernels::SampleType::kFloat32,
                .channels = channels,
                .packed = layout == Layout::kTHWC && channels == 3} {}

  PixelFormat format() const override { return {format_.size, format_.channels, pixels_.dtype()}; }
  std::optional<int64_t> GroupOf(int64_t) const override { return std::nullopt; }

  absl::Status Decode(Targets targets, internal::RenderPass&) const override {
    std::optional<kernels::Renderer> renderer;
    const PixelRecipe* recipe = nullptr;
    for (const FrameTarget& target : targets) {
      FF_RETURN_IF_ERROR(CheckInterrupt());
      if (std::exchange(recipe, target.recipe) != target.recipe) renderer.emplace(format_, *recipe);
      renderer->Run(PlanesOf(target.frame), target.buffer);
      FF_RETURN_IF_ERROR(target.Filled());
    }
    return absl::OkStatus();
  }

 private:
  kernels::Planes PlanesOf(int64_t frame) const {
    const int64_t row = int64_t{format_.size.width} * ElementSize(pixels_.dtype());
    const int64_t plane = row * format_.size.height;
    kernels::Planes planes;
    for (int c = 0; c < format_.channels; ++c) {
      const int64_t number =
          layout_ == Layout::kCTHW
              ? (frame / length_ * format_.channels + c) * length_ + frame % length_
              : frame * format_.channels + c;
      planes[c] = {pixels_.data() + number * plane, format_.packed ? 3 * row : row};
    }
    return planes;
  }

  Tensor pixels_;
  Layout layout_;
  int64_t length_;
  kernels::ImageFormat format_;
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
  if (!axes.empty() || height < 0 || length < 0 || views < 1 || (channels != 1 && channels != 3) ||
      (pixels.dtype() != DType::kUint8 && pixels.dtype() != DType::kFloat32)) {
    return InvalidArgument(Describe(pixels.dtype(), pixels.shape()),
                           " is not a uint8 or float32 picture with 1 or 3 channels");
  }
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
  return PictureOf(pixels, pixels.dtype() == DType::kUint8 ? Layout::kTHWC : Layout::kCTHW,
                   /*is_clip=*/pixels.shape().size() > 3);
}

absl::StatusOr<Tensor> Materialize(Picture& picture) {
  FF_ASSIGN_OR_RETURN(Tensor pixels, picture.Render(nullptr, KeepFrames::kYes));
  FF_ASSIGN_OR_RETURN(Picture rendered, PictureOf(pixels, picture.layout(), picture.is_clip()));
  for (int view = 0; view < picture.views(); ++view) rendered.SetMatrix(view, picture.matrix(view));
  picture = std::move(rendered);
  return pixels;
}

void EditFrames(Picture& picture, const FrameEdit& edit) { internal::Restage(picture, edit); }

absl::Status ResizePicture(Picture& picture, Size size, Filter filter) {
  FF_RETURN_IF_ERROR(CheckFrameSize(size.height, size.width));
  while (!picture.TryResize(size, filter)) internal::Restage(picture);
  return absl::OkStatus();
}

absl::Status PadPicture(Picture& picture, Size canvas, int top, int left,
                        const ChannelValues& fill) {
  FF_RETURN_IF_ERROR(CheckFrameSize(canvas.height, canvas.width));
  while (!picture.TryPad(canvas, top, left, fill)) internal::Restage(picture);
  return absl::OkStatus();
}

}  // namespace framefeed

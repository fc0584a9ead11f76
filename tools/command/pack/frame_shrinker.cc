#include "framefeed/tools/command/pack/frame_shrinker.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string_view>

#include "framefeed/core/status.h"
#include "framefeed/decode/internal/video/frame_converter.h"

extern "C" {
#include <libavutil/pixdesc.h>
}

namespace framefeed::command {

namespace {

using internal::FramePtr;

FramePtr BlankLike(const AVFrame& form, Size size) {
  FramePtr frame = internal::NewFrame();
  av_frame_copy_props(frame.get(), &form);
  frame->format = form.format;
  frame->height = size.height;
  frame->width = size.width;
  return frame;
}

void Turn(const AVFrame& from, kernels::Orientation turn, AVFrame& to) {
  const int64_t bytes = to.format == AV_PIX_FMT_YUV420P ? 1 : 2;
  for (int plane = 0; plane < 3; ++plane) {
    const int height = to.height >> (plane > 0);
    const int width = to.width >> (plane > 0);
    for (int64_t y = 0; y < height; ++y) {
      for (int64_t x = 0; x < width; ++x) {
        int64_t row = turn.mirror_y ? height - 1 - y : y;
        int64_t column = turn.mirror_x ? width - 1 - x : x;
        if (turn.transpose) std::swap(row, column);
        std::memcpy(to.data[plane] + y * to.linesize[plane] + x * bytes,
                    from.data[plane] + row * from.linesize[plane] + column * bytes, bytes);
      }
    }
  }
}

}  // namespace

FrameShrinker::FrameShrinker(const StoredShape& shape, int short_side, bool keeps_depth)
    : shape_(shape), keeps_depth_(keeps_depth) {
  const auto [height, width] = shape.size;
  const double factor = std::min(static_cast<double>(short_side) / std::min(height, width), 1.0);
  const auto even = [&](int side) {
    return 2 * static_cast<int>(
                   std::clamp<double>(std::round(side * factor / 2), 1, std::max(side / 2, 1)));
  };
  size_ = {even(height), even(width)};
  // This is the filter that Resize would have used on the source.
  scaler_->flags = SWS_BILINEAR | SWS_ACCURATE_RND;
}

void FrameShrinker::ChooseForm(const AVFrame& first) {
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(first.format));
  const bool yuv = layout.nb_components >= 3 && (layout.flags & AV_PIX_FMT_FLAG_RGB) == 0;
  form_ = internal::NewFrame();
  form_->format =
      keeps_depth_ && layout.comp[0].depth > 8 ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV420P;
  form_->colorspace =
      yuv && first.colorspace != AVCOL_SPC_RGB ? first.colorspace : AVCOL_SPC_SMPTE170M;
  form_->color_range = std::string_view(layout.name).starts_with("yuvj") ? AVCOL_RANGE_JPEG
                       : yuv                                             ? first.color_range
                                                                         : AVCOL_RANGE_MPEG;
  form_->color_primaries = first.color_primaries;
  form_->color_trc = first.color_trc;
  const AVRational aspect = shape_.pixel_aspect;
  form_->sample_aspect_ratio =
      shape_.orientation.transpose && aspect.num > 0 ? av_inv_q(aspect) : aspect;
}

absl::StatusOr<FramePtr> FrameShrinker::Shrink(const AVFrame& decoded) {
  if (!form_) ChooseForm(decoded);
  const FramePtr source = internal::Cropped(decoded, shape_.crop);
  source->flags &= ~AV_FRAME_FLAG_INTERLACED;
  // Tags that are alike on both sides ask for no conversion.
  source->chroma_location = form_->chroma_location;
  source->color_primaries = form_->color_primaries;
  source->color_trc = form_->color_trc;
  while (source->nb_side_data > 0)
    av_frame_remove_side_data(source.get(), source->side_data[0]->type);
  FramePtr small = BlankLike(*form_, size_);
  int error = sws_scale_frame(scaler_.get(), small.get(), source.get());
  if (const kernels::Orientation turn = shape_.orientation;
      error >= 0 && turn != kernels::Orientation{}) {
    FramePtr upright = BlankLike(*form_, turn.Apply(size_));
    error = av_frame_get_buffer(upright.get(), 0);
    if (error >= 0) Turn(*small, turn, *upright);
    small = std::move(upright);
  }
  if (error < 0) return DataLoss("its frames cannot be scaled: ", internal::ErrorText(error));
  return small;
}

}  // namespace framefeed::command

#include "framefeed/decode/internal/video/frame_converter.h"

#include <algorithm>
#include <optional>

#include "framefeed/core/status.h"

extern "C" {
#include <libavutil/csp.h>
#include <libavutil/pixdesc.h>
}

namespace framefeed::internal {
namespace {

using kernels::ImageFormat;
using kernels::SampleType;

const AVPixFmtDescriptor& LayoutOf(const AVFrame& frame) {
  return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

bool IsUntagged(AVColorSpace matrix) {
  return matrix == AVCOL_SPC_UNSPECIFIED || matrix == AVCOL_SPC_RESERVED || matrix == AVCOL_SPC_RGB;
}

// Grey or planar RGB of more than 8 bits. swscale would shift such samples instead of scaling them,
// so that white would come out short of 1.
bool IsDeepGreyOrRgb(const AVPixFmtDescriptor& layout) {
  const uint64_t flags = layout.flags & ~AV_PIX_FMT_FLAG_ALPHA;
  const bool grey = layout.nb_components == 1 && flags == 0;
  const bool planar_rgb = flags == (AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_RGB);
  const AVComponentDescriptor& first = layout.comp[0];
  return (grey || planar_rgb) && first.depth > 8 && first.depth <= 16 && first.shift == 0;
}

// Red, green and blue, or luma and chroma. Grey gives its one plane three times.
kernels::Planes PlanesOf(const AVFrame& frame) {
  const AVPixFmtDescriptor& layout = LayoutOf(frame);
  kernels::Planes planes;
  for (int c = 0; c < 3; ++c) {
    const int plane = layout.comp[c < layout.nb_components ? c : 0].plane;
    planes[c] = {reinterpret_cast<const std::byte*>(frame.data[plane]), frame.linesize[plane]};
  }
  return planes;
}

void RestoreColorTags(const VideoIndex& index, int64_t number, AVFrame& frame) {
  const auto later =
      std::ranges::upper_bound(index.color_tags, number, {}, &VideoIndex::ColorTags::first_frame);
  if (later == index.color_tags.begin()) return;
  const VideoIndex::ColorTags& tags = *std::prev(later);
  frame.colorspace = static_cast<AVColorSpace>(tags.matrix);
  frame.color_range = static_cast<AVColorRange>(tags.range);
  frame.color_trc = static_cast<AVColorTransferCharacteristic>(tags.transfer);
  frame.color_primaries = static_cast<AVColorPrimaries>(tags.primaries);
}

bool IsPlanarYuv(const AVPixFmtDescriptor& layout) {
  if ((layout.flags & ~AV_PIX_FMT_FLAG_ALPHA) != AV_PIX_FMT_FLAG_PLANAR) return false;
  for (int c = 0; c < 3; ++c) {
    const AVComponentDescriptor& component = layout.comp[c];
    if (component.plane != c || component.shift != 0 || component.depth < 8) return false;
  }
  return true;
}

}  // namespace

std::optional<ImageFormat> KernelFormat(const AVFrame& frame, int pixels) {
  ImageFormat format = {.size = {frame.height, frame.width}};
  if (pixels == AV_PIX_FMT_RGB24 || pixels == AV_PIX_FMT_RGB48) {
    format.packed = true;
    if (pixels == AV_PIX_FMT_RGB24) return format;
    format.type = SampleType::kUint16;
    for (int c = 0; c < 3; ++c) format.color.gain[c][c] = 255.F / 65535;
    return format;
  }
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(pixels));
  if (IsDeepGreyOrRgb(layout)) {
    const auto white = static_cast<float>((1 << layout.comp[0].depth) - 1);
    format.type = SampleType::kUint16;
    for (int c = 0; c < 3; ++c) format.color.gain[c][c] = 255 / white;
    return format;
  }
  const AVColorSpace matrix = IsUntagged(frame.colorspace) ? AVCOL_SPC_BT470BG : frame.colorspace;
  const AVLumaCoefficients* luma = av_csp_luma_coeffs_from_avcsp(matrix);
  if (!IsPlanarYuv(layout) || luma == nullptr || matrix == AVCOL_SPC_YCGCO) return std::nullopt;

  const int bits = layout.comp[0].depth;
  const bool full_range = frame.color_range == AVCOL_RANGE_UNSPECIFIED
                              ? std::string_view(layout.name).starts_with("yuvj")
                              : frame.color_range == AVCOL_RANGE_JPEG;
  format.type = bits > 8 ? SampleType::kUint16 : SampleType::kUint8;
  format.color =
      kernels::ColorMatrix::FromYuv(av_q2d(luma->cr), av_q2d(luma->cb), bits, full_range);
  // Centred whatever the tag says, as FFmpeg and the readers built on it take it.
  const auto centred = [](int shift) {
    return kernels::ChromaAxis{shift, static_cast<float>((1 << shift) - 1) / 2};
  };
  format.chroma_x = centred(layout.log2_chroma_w);
  format.chroma_y = centred(layout.log2_chroma_h);
  return format;
}

std::optional<kernels::HdrSignal> HdrSignalOf(const AVFrame& frame) {
  const bool pq = frame.color_trc == AVCOL_TRC_SMPTE2084;
  if (!pq && frame.color_trc != AVCOL_TRC_ARIB_STD_B67) return std::nullopt;
  return kernels::HdrSignal{pq ? kernels::HdrTransfer::kPq : kernels::HdrTransfer::kHlg,
                            /*bt2020=*/frame.color_primaries != AVCOL_PRI_BT709};
}

FramePtr Cropped(const AVFrame& frame, const std::array<int, 4>& crop) {
  FramePtr visible = SharedFrame(frame);
  if (crop == std::array<int, 4>{}) return visible;
  visible->crop_top = crop[0];
  visible->crop_bottom = crop[1];
  visible->crop_left = crop[2];
  visible->crop_right = crop[3];
  av_frame_apply_cropping(visible.get(), AV_FRAME_CROP_UNALIGNED);
  return visible;
}

absl::Status FrameConverter::Render(const AVFrame& frame, std::span<const FrameTarget> targets) {
  FF_ASSIGN_OR_RETURN(const DecodedFrame planes, Convert(frame, targets[0].frame));
  return renderer_.Render(planes, targets);
}

absl::StatusOr<DecodedFrame> FrameConverter::Convert(const AVFrame& frame, int64_t number) {
  const FramePtr visible = Cropped(frame, file_.stream.crop);
  RestoreColorTags(file_.index, number, *visible);
  const AVFrame* input = visible.get();
  std::optional<ImageFormat> format = KernelFormat(*input, input->format);
  if (!format || format->size != file_.visible_size) {
    // The conversion clears tags that the tone map needs.
    FF_RETURN_IF_ERROR(ConvertToRgb(*SharedFrame(*visible)));
    input = rgb_.get();
    format = KernelFormat(*input, input->format);
  }
  format->orientation = file_.stream.orientation;
  return shrinker_.Shrink(
      {*format, PlanesOf(*input), LayoutOf(*input).comp[0].depth, HdrSignalOf(*visible)});
}

absl::Status FrameConverter::ConvertToRgb(AVFrame& frame) {
  if (!scaler_) {
    scaler_.reset(Allocated(sws_alloc_context()));
    scaler_->flags = SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT;
  }
  frame.flags &= ~AV_FRAME_FLAG_INTERLACED;
  if (IsUntagged(frame.colorspace)) frame.colorspace = AVCOL_SPC_UNSPECIFIED;
  frame.chroma_location = AVCHROMA_LOC_UNSPECIFIED;
  frame.color_trc = AVCOL_TRC_UNSPECIFIED;
  frame.color_primaries = AVCOL_PRI_UNSPECIFIED;
  const AVPixelFormat wanted =
      LayoutOf(frame).comp[0].depth > 8 ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24;
  if (rgb_->format != wanted) {
    av_frame_unref(rgb_.get());
    rgb_->format = wanted;
    rgb_->height = file_.visible_size.height;
    rgb_->width = file_.visible_size.width;
  }
  const int error = Watched(sws_scale_frame(scaler_.get(), rgb_.get(), &frame));
  if (error >= 0) return absl::OkStatus();
  const char* const matrix = av_color_space_name(frame.colorspace);
  return DataLoss("cannot convert ", LayoutOf(frame).name, " with the colour matrix ",
                  matrix ? matrix : "unknown", " to RGB: ", ErrorText(error));
}

}  // namespace framefeed::internal

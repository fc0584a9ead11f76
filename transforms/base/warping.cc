#include "framefeed/transforms/base/warping.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "framefeed/core/status.h"
#include "framefeed/kernels/float_warp.h"
#include "framefeed/kernels/swap_bytes.h"
#include "framefeed/kernels/warp.h"
#include "framefeed/render/scratch.h"
#include "framefeed/render/stage.h"

namespace framefeed::internal {

namespace {

kernels::Warp::Taps TapsOf(Filter filter) {
  using enum kernels::Warp::Taps;
  if (IsNearest(filter)) return kOne;
  return filter == Filter::kLinear || filter == Filter::kAntialiasLinear ? kTwo : kFour;
}

void NoteMove(const Matrix2x3& map, Picture& picture) {
  for (View& view : picture.internal_views()) view.matrix = view.matrix.Then(map);
}

void DeferFloatWarp(const kernels::Warp& warp, const ChannelValues& fill, Picture& picture) {
  std::vector<float> fills(picture.channels(), fill[0]);
  std::copy_n(fill.begin(), std::min(picture.channels(), 3), fills.begin());
  const auto edit = [warp, fills, size = picture.size()](const Tensor& pixels,
                                                         int64_t) -> absl::Status {
    FF_ASSIGN_OR_RETURN(const Tensor from, Scratch(DType::kFloat32, pixels.shape()));
    std::copy_n(pixels.data(), pixels.bytes(), from.data());
    kernels::WarpFloats(warp, size, fills, from.values<float>().data(),
                        pixels.values<float>().data());
    return absl::OkStatus();
  };
  const Layout layout = picture.layout();
  picture.SetLayout(Layout::kTCHW);
  Restage(picture, edit, EditedAs::kFloats);
  picture.SetLayout(layout);
}

void DeferWarp(const kernels::Homography& to_source, Filter filter, const ChannelValues& fill,
               Picture& picture) {
  kernels::Warp warp = {
      .to_source = to_source.affine, .taps = TapsOf(filter), .divisor = to_source.divisor};
  if (!picture.format().is_plain()) return DeferFloatWarp(warp, fill, picture);
  for (int c = 0; c < 3; ++c)
    warp.fill[c] = static_cast<uint8_t>(std::lround(std::clamp(fill[c], 0.F, 255.F)));
  const auto run = [warp](WorkFrame& frame) {
    const auto [from, to] = frame.Turn();
    warp.Run(from, to, frame.wanted());
  };
  const auto reads = [warp](const Rect& wanted, Size size) { return warp.Reads(wanted, size); };
  Operate(picture, {{run, reads}});
}

}  // namespace

absl::Status CheckIsInLevels(const Picture& picture) {
  const PixelFormat format = picture.format();
  if (format.is_in_levels()) return absl::OkStatus();
  if (format.needs_fractions) {
    return InvalidArgument(
        "it works on 8 bits, and the picture's file has more; to give those up, set mode to rgb");
  }
  const bool was_made_float = format.dtype == DType::kFloat32 && picture.layout() != Layout::kTHWC;
  return InvalidArgument("it needs a uint8 picture with 1 or 3 channels, not ",
                         Describe(picture.dtype(), picture.shape()),
                         was_made_float ? "; put it before the step that makes floats" : "");
}

void WarpPicture(Picture& picture, const Matrix2x3& map, Filter filter, const ChannelValues& fill) {
  DeferWarp({map.Inverse()}, filter, fill, picture);
  NoteMove(map, picture);
}

void WarpPicture(Picture& picture, const kernels::Homography& map, Filter filter,
                 const ChannelValues& fill) {
  DeferWarp(map.Inverse(), filter, fill, picture);
  NoteMove(Matrix2x3::Scale(NAN, NAN), picture);
}

Matrix2x3 TurnOver(Picture& picture) {
  const auto [height, width] = picture.size();
  const int64_t samples =
      int64_t{width} * (picture.layout() == Layout::kTHWC ? picture.channels() : 1);
  Restage(picture, [samples, rows = height](const Tensor& pixels, int64_t) {
    const int64_t row_bytes = samples * ElementSize(pixels.dtype());
    const int64_t plane_bytes = row_bytes * rows;
    for (int64_t start = 0; start < pixels.bytes(); start += plane_bytes) {
      std::byte* upper = pixels.data() + start;
      std::byte* lower = upper + plane_bytes - row_bytes;
      for (; upper < lower; upper += row_bytes, lower -= row_bytes)
        kernels::SwapBytes(upper, lower, row_bytes);
    }
    return absl::OkStatus();
  });
  const Matrix2x3 map = {.yy = -1, .y0 = static_cast<double>(height)};
  NoteMove(map, picture);
  return map;
}

Matrix2x3 Rotation(double degrees) {
  // Rounding makes right angles exact.
  const auto tidy = [](double value) { return std::round(value * 1e12) / 1e12; };
  const double sine = tidy(std::sin(degrees * std::numbers::pi / 180));
  const double cosine = tidy(std::cos(degrees * std::numbers::pi / 180));
  return {.xx = cosine, .xy = sine, .yx = -sine, .yy = cosine};
}

Matrix2x3 Centred(const Matrix2x3& map, Size size, std::span<const double> centre) {
  const double x = centre.empty() ? size.width / 2.0 : centre[0];
  const double y = centre.empty() ? size.height / 2.0 : centre[1];
  return Matrix2x3::Shift(-x, -y).Then(map).Then(Matrix2x3::Shift(x, y));
}

}  // namespace framefeed::internal

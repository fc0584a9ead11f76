#include "framefeed/transforms/base/warping.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "framefeed/core/status.h"
#include "framefeed/kernels/swap_bytes.h"
#include "framefeed/kernels/warp.h"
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

void DeferWarp(const kernels::Homography& to_source, Filter filter, const ChannelValues& fill,
               Picture& picture) {
  kernels::Warp warp = {
      .to_source = to_source.affine, .taps = TapsOf(filter), .divisor = to_source.divisor};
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
  if (picture.dtype() == DType::kUint8) return absl::OkStatus();
  return InvalidArgument("it needs a uint8 picture, not ",
                         Describe(picture.dtype(), picture.shape()),
                         "; put it before the step that makes floats");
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
  const int64_t row_bytes = int64_t{width} * ElementSize(picture.dtype()) *
                            (picture.layout() == Layout::kTHWC ? picture.channels() : 1);
  const int64_t plane_bytes = row_bytes * height;
  Restage(picture, [=](const Tensor& pixels, int64_t) {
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

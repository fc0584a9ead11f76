#include "framefeed/transforms/geometry.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "framefeed/core/data/rect_checks.h"
#include "framefeed/core/status.h"
#include "framefeed/transforms/base/annotations.h"
#include "framefeed/transforms/base/dense_maps.h"
#include "framefeed/transforms/base/flow.h"
#include "framefeed/transforms/base/missing_key.h"
#include "framefeed/transforms/base/warping.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed {

namespace {

// Whether floats can hold the places that a map gives. NaN fails the comparison too.
bool IsTame(const Matrix2x3& map) {
  return std::ranges::all_of(std::array{map.xx, map.xy, map.x0, map.yx, map.yy, map.y0},
                             [](double number) { return std::abs(number) <= 1e12; });
}

}  // namespace

absl::StatusOr<Geometry> Geometry::Of(Sample& sample, const std::string& key) {
  const auto field = sample.fields.find(key);
  if (field == sample.fields.end()) return internal::MissingKey("the sample", key);
  auto* const picture = std::get_if<Picture>(&field->second);
  if (picture == nullptr) return InvalidArgument("'", key, "' is not a picture");
  return Geometry(sample, key, *picture);
}

Geometry::Geometry(Sample& sample, std::string key, Picture& picture)
    : sample_(sample), key_(std::move(key)), picture_(picture) {
  const auto listed = sample.picture_scales.find(key_);
  // A step that bypasses this class may have left a size that holds no whole blocks.
  if (listed != sample.picture_scales.end() && picture.size().height % listed->second == 0 &&
      picture.size().width % listed->second == 0)
    scale_ = listed->second;
}

template <typename Kind, typename Visit>
absl::Status Geometry::ForEach(const Visit& visit) const {
  for (auto& [name, value] : sample_.fields) {
    if (auto* field = std::get_if<Kind>(&value); field && field->picture_key == key_)
      FF_RETURN_IF_ERROR(visit(*field));
  }
  return absl::OkStatus();
}

absl::Status Geometry::Crop(std::span<const Rect> rects) {
  const auto fits = [&](const Rect& rect) {
    return internal::LiesInside(rect, size()) && rect.size() == rects[0].size();
  };
  if (rects.empty() || !std::ranges::all_of(rects, fits))
    return InvalidArgument("crops must be of one size, and lie inside the ", size().width, "x",
                           size().height, " picture");
  FF_RETURN_IF_ERROR(CheckMaskSizes());
  if (rects.size() > 1) {
    FF_RETURN_IF_ERROR(ForEach<Boxes>(
        [](Boxes&) { return InvalidArgument("boxes cannot follow several crops"); }));
    FF_RETURN_IF_ERROR(ForEach<Keypoints>(
        [](Keypoints&) { return InvalidArgument("keypoints cannot follow several crops"); }));
  }
  std::vector<Rect> in_pixels;
  for (const auto& [top, left, height, width] : rects)
    in_pixels.push_back({top * scale_, left * scale_, height * scale_, width * scale_});
  picture_.Crops(in_pixels);
  FF_RETURN_IF_ERROR(ForEach<Masks>([&](Masks& masks) {
    masks.pixels.Crops(in_pixels);
    return absl::OkStatus();
  }));
  FF_RETURN_IF_ERROR(MovePoints(Matrix2x3::Shift(-in_pixels[0].left, -in_pixels[0].top)));
  return ConfinePoints();
}

absl::Status Geometry::Resize(Size new_size, Filter filter) {
  FF_RETURN_IF_ERROR(
      CheckFrameSize(int64_t{new_size.height} * scale_, int64_t{new_size.width} * scale_));
  new_size = {new_size.height * scale_, new_size.width * scale_};
  FF_RETURN_IF_ERROR(MovePoints(internal::Scaling(picture_.size(), new_size)));
  // Nearest filters differ in which pixel they take, and a mask must take its picture's.
  FF_RETURN_IF_ERROR(ForEach<Masks>([&](Masks& masks) {
    internal::MoveFlow(internal::Scaling(masks.pixels.size(), new_size), masks);
    return ResizePicture(masks.pixels, new_size, IsNearest(filter) ? filter : masks.filter);
  }));
  return ResizePicture(picture_, new_size, filter);
}

absl::Status Geometry::Pad(int top, int left, int bottom, int right, const ChannelValues& fill,
                           std::optional<Border> border) {
  if (std::min({top, left, bottom, right}) < 0)
    return InvalidArgument("padding must not be negative");
  const int64_t height = (int64_t{top} + size().height + bottom) * scale_;
  const int64_t width = (int64_t{left} + size().width + right) * scale_;
  FF_RETURN_IF_ERROR(CheckFrameSize(height, width));
  FF_RETURN_IF_ERROR(CheckMaskSizes());
  top *= scale_;
  left *= scale_;
  FF_RETURN_IF_ERROR(MovePoints(Matrix2x3::Shift(left, top)));
  const Size canvas = {static_cast<int>(height), static_cast<int>(width)};
  const auto pad = [&](Picture& picture, const ChannelValues& value) {
    return border ? internal::ExtendPicture(picture, canvas, top, left, *border)
                  : PadPicture(picture, canvas, top, left, value);
  };
  FF_RETURN_IF_ERROR(ForEach<Masks>([&](Masks& masks) -> absl::Status {
    const Rect inner = {top, left, masks.pixels.size().height, masks.pixels.size().width};
    FF_RETURN_IF_ERROR(pad(masks.pixels, internal::PaddingOf(masks)));
    if (border) internal::MirrorFlowAround(inner, *border, masks);
    return absl::OkStatus();
  }));
  return pad(picture_, fill);
}

absl::Status Geometry::Flip() {
  picture_.Flip();
  FF_RETURN_IF_ERROR(MovePoints(Matrix2x3::Mirror(picture_.size().width)));
  return ForEach<Masks>([](Masks& masks) {
    masks.pixels.Flip();
    internal::MoveFlow(Matrix2x3::Scale(-1, 1), masks);
    return absl::OkStatus();
  });
}

absl::Status Geometry::FlipVertically() {
  FF_RETURN_IF_ERROR(MovePoints(internal::TurnOver(picture_)));
  return ForEach<Masks>([](Masks& masks) {
    internal::MoveFlow(internal::TurnOver(masks.pixels), masks);
    return absl::OkStatus();
  });
}

absl::Status Geometry::Warp(const Matrix2x3& map, Filter filter, const ChannelValues& fill) {
  FF_RETURN_IF_ERROR(internal::CheckFill(picture_, fill));
  if (map == Matrix2x3()) return absl::OkStatus();
  if (!IsTame(map) || !IsTame(map.Inverse()))
    return InvalidArgument("the warp would flatten the picture, or scale or shift it by over 1e12");
  FF_RETURN_IF_ERROR(CheckMaskSizes());
  const Matrix2x3 in_pixels =
      Matrix2x3::Scale(1.0 / scale_, 1.0 / scale_).Then(map).Then(Matrix2x3::Scale(scale_, scale_));
  internal::WarpPicture(picture_, in_pixels, filter, fill);
  FF_RETURN_IF_ERROR(ForEach<Masks>([&](Masks& masks) {
    internal::MoveFlow(in_pixels, masks);
    internal::WarpPicture(masks.pixels, in_pixels, masks.filter, internal::PaddingOf(masks));
    return absl::OkStatus();
  }));
  FF_RETURN_IF_ERROR(MovePoints(in_pixels));
  return ConfinePoints();
}

absl::Status Geometry::MovePoints(const Matrix2x3& map) const {
  for (const auto& [name, value] : sample_.fields) {
    const auto* const rows = std::get_if<Rows>(&value);
    if (rows && rows->pins_picture && rows->picture_key == key_ && map != Matrix2x3()) {
      return InvalidArgument("'", name, "' is a plain array, which cannot move with '", key_,
                             "'; give it as framefeed.Boxes, Masks or Keypoints, or under another "
                             "key if it is to stay");
    }
  }
  FF_RETURN_IF_ERROR(
      ForEach<Keypoints>([&](Keypoints& points) { return internal::Move(map, points); }));
  return ForEach<Boxes>([&](Boxes& boxes) { return internal::Move(map, boxes); });
}

absl::Status Geometry::ConfinePoints() const {
  FF_RETURN_IF_ERROR(ForEach<Keypoints>(
      [&](Keypoints& points) { return internal::Confine(picture_.size(), points); }));
  return ForEach<Boxes>(
      [&](Boxes& boxes) { return internal::Confine(picture_.size(), boxes, sample_.fields); });
}

absl::Status Geometry::CheckMaskSizes() const {
  return ForEach<Masks>([&](const Masks& masks) {
    const Size own = masks.pixels.size();
    const Size whole = picture_.size();
    if (own == whole) return absl::OkStatus();
    return InvalidArgument("the masks are ", own.width, "x", own.height, " but their picture is ",
                           whole.width, "x", whole.height);
  });
}

}  // namespace framefeed

#include "framefeed/transforms/geometry.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "framefeed/core/data/rect_checks.h"
#include "framefeed/core/status.h"
#include "framefeed/transforms/base/annotations.h"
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
    : sample_(sample), key_(std::move(key)), picture_(picture) {}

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
  picture_.Crops(rects);
  FF_RETURN_IF_ERROR(ForEach<Masks>([&](Masks& masks) {
    masks.pixels.Crops(rects);
    return absl::OkStatus();
  }));
  FF_RETURN_IF_ERROR(MovePoints(Matrix2x3::Shift(-rects[0].left, -rects[0].top)));
  return ConfinePoints();
}

absl::Status Geometry::Resize(Size new_size, Filter filter) {
  FF_RETURN_IF_ERROR(MovePoints(internal::Scaling(size(), new_size)));
  // Nearest filters differ in which pixel they take, and a mask must take its picture's.
  FF_RETURN_IF_ERROR(ForEach<Masks>([&](Masks& masks) {
    return ResizePicture(masks.pixels, new_size, IsNearest(filter) ? filter : masks.filter);
  }));
  return ResizePicture(picture_, new_size, filter);
}

absl::Status Geometry::Pad(int top, int left, int bottom, int right, const ChannelValues& fill,
                           std::optional<Border> border) {
  if (std::min({top, left, bottom, right}) < 0)
    return InvalidArgument("padding must not be negative");
  const int64_t height = int64_t{top} + size().height + bottom;
  const int64_t width = int64_t{left} + size().width + right;
  FF_RETURN_IF_ERROR(CheckFrameSize(height, width));
  FF_RETURN_IF_ERROR(CheckMaskSizes());
  FF_RETURN_IF_ERROR(MovePoints(Matrix2x3::Shift(left, top)));
  const Size canvas = {static_cast<int>(height), static_cast<int>(width)};
  const auto pad = [&](Picture& picture, const ChannelValues& value) {
    return border ? internal::ExtendPicture(picture, canvas, top, left, *border)
                  : PadPicture(picture, canvas, top, left, value);
  };
  FF_RETURN_IF_ERROR(ForEach<Masks>(
      [&](Masks& masks) { return pad(masks.pixels, {static_cast<float>(masks.fill)}); }));
  return pad(picture_, fill);
}

absl::Status Geometry::Flip() {
  picture_.Flip();
  FF_RETURN_IF_ERROR(MovePoints(Matrix2x3::Mirror(size().width)));
  return ForEach<Masks>([](Masks& masks) {
    masks.pixels.Flip();
    return absl::OkStatus();
  });
}

absl::Status Geometry::FlipVertically() {
  FF_RETURN_IF_ERROR(MovePoints(internal::TurnOver(picture_)));
  return ForEach<Masks>([](Masks& masks) {
    internal::TurnOver(masks.pixels);
    return absl::OkStatus();
  });
}

absl::Status Geometry::Warp(const Matrix2x3& map, Filter filter, const ChannelValues& fill) {
  FF_RETURN_IF_ERROR(internal::CheckFill(picture_, fill));
  if (map == Matrix2x3()) return absl::OkStatus();
  if (!IsTame(map) || !IsTame(map.Inverse()))
    return InvalidArgument("the warp would flatten the picture, or scale or shift it by over 1e12");
  FF_RETURN_IF_ERROR(CheckMaskSizes());
  internal::WarpPicture(picture_, map, filter, fill);
  FF_RETURN_IF_ERROR(ForEach<Masks>([&](Masks& masks) -> absl::Status {
    internal::WarpPicture(masks.pixels, map, Filter::kNearest, {static_cast<float>(masks.fill)});
    return absl::OkStatus();
  }));
  FF_RETURN_IF_ERROR(MovePoints(map));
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
  FF_RETURN_IF_ERROR(
      ForEach<Keypoints>([&](Keypoints& points) { return internal::Confine(size(), points); }));
  return ForEach<Boxes>(
      [&](Boxes& boxes) { return internal::Confine(size(), boxes, sample_.fields); });
}

absl::Status Geometry::CheckMaskSizes() const {
  return ForEach<Masks>([&](const Masks& masks) {
    const Size own = masks.pixels.size();
    if (own == size()) return absl::OkStatus();
    return InvalidArgument("the masks are ", own.width, "x", own.height, " but their picture is ",
                           size().width, "x", size().height);
  });
}

}  // namespace framefeed

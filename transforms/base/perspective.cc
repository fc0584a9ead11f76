#include "framefeed/transforms/base/perspective.h"

#include <algorithm>
#include <vector>

#include "framefeed/core/data/rect_checks.h"
#include "framefeed/core/status.h"
#include "framefeed/transforms/base/annotations.h"
#include "framefeed/transforms/base/dense_maps.h"
#include "framefeed/transforms/base/flow.h"
#include "framefeed/transforms/base/warping.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed::internal {
namespace {

using kernels::Homography;

// Each box becomes the smallest that holds its mapped corners.
void MoveBoxes(const Homography& map, Boxes& boxes) {
  for (BoxFormat::Box& box : boxes.corners) {
    if (box == BoxFormat::Box{}) continue;  // A track is hidden in this frame.
    const Homography::Point corners[] = {map.Apply(box[0], box[1]), map.Apply(box[2], box[1]),
                                         map.Apply(box[2], box[3]), map.Apply(box[0], box[3])};
    for (int axis = 0; axis < 2; ++axis) {
      const auto [least, most] =
          std::minmax({corners[0][axis], corners[1][axis], corners[2][axis], corners[3][axis]});
      box[axis] = static_cast<float>(least);
      box[axis + 2] = static_cast<float>(most);
    }
  }
}

// It makes a new tensor, as other samples may share the old one.
void MoveKeypoints(const Homography& map, Keypoints& keypoints) {
  const Shape shape = keypoints.points.shape();
  const std::span<const float> before = keypoints.points.values<float>();
  std::vector<float> after(before.begin(), before.end());
  for (size_t i = 0; i < after.size(); i += shape.back()) {
    if (shape.back() == 3 && after[i] == 0 && after[i + 1] == 0 && after[i + 2] == 0) continue;
    const auto [x, y] = map.Apply(after[i], after[i + 1]);
    after[i] = static_cast<float>(x);
    after[i + 1] = static_cast<float>(y);
  }
  keypoints.points = Tensor::Of(std::move(after), shape);
}

// The same move of a picture whose blocks have `scale` pixels on a side.
Homography InPixels(Homography map, int scale) {
  map.affine.x0 *= scale;
  map.affine.y0 *= scale;
  map.divisor.per_x /= scale;
  map.divisor.per_y /= scale;
  return map;
}

}  // namespace

bool KeepsWhole(const Homography& map, Size size) {
  // NaN fails the comparisons too.
  const auto is_in_front = [&](int x, int y) { return map.divisor.At(x, y) > 1e-6; };
  return map.determinant() > 1e-9 && is_in_front(0, 0) && is_in_front(size.width, 0) &&
         is_in_front(0, size.height) && is_in_front(size.width, size.height);
}

absl::Status WarpInPerspective(const Homography& in_blocks, Filter filter,
                               const ChannelValues& fill, Geometry& geometry) {
  const Homography map = InPixels(in_blocks, geometry.scale());
  Fields& fields = geometry.sample().fields;
  auto& picture = std::get<Picture>(fields.at(geometry.key()));
  FF_RETURN_IF_ERROR(CheckFill(picture, fill));
  // A crop checks the annotations, and clips the boxes, which could reach past the map's horizon.
  FF_RETURN_IF_ERROR(geometry.Crop(Whole(geometry.size())));
  WarpPicture(picture, map, filter, fill);
  for (const std::string& key : KeysThatFollow(geometry.key(), fields)) {
    Value& value = fields.at(key);
    if (auto* const masks = std::get_if<Masks>(&value)) {
      MoveFlow(map, *masks);
      WarpPicture(masks->pixels, map, masks->filter, PaddingOf(*masks));
    } else if (auto* const boxes = std::get_if<Boxes>(&value)) {
      MoveBoxes(map, *boxes);
    } else if (auto* const keypoints = std::get_if<Keypoints>(&value)) {
      MoveKeypoints(map, *keypoints);
    } else if (std::get<Rows>(value).pins_picture) {
      return InvalidArgument("'", key, "' is a plain array, which cannot follow a perspective; ",
                             "give it as framefeed.Boxes, Masks or Keypoints");
    }
  }
  return geometry.Crop(Whole(geometry.size()));
}

}  // namespace framefeed::internal

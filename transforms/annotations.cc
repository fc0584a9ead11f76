#include "framefeed/transforms/annotations.h"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "framefeed/core/status.h"

namespace framefeed::internal {

namespace {

absl::Status KeepRows(const std::string& key, const std::vector<int64_t>& rows, int64_t count,
                      Fields& fields) {
  const auto field = fields.find(key);
  if (field == fields.end()) return absl::OkStatus();
  if (auto* masks = std::get_if<Masks>(&field->second);
      masks && masks->pixels.frames_per_view() == count) {
    masks->pixels.SelectFrames(rows);
    return absl::OkStatus();
  }
  Tensor* tensor = std::get_if<Tensor>(&field->second);
  if (tensor == nullptr) tensor = std::get_if<Keypoints>(&field->second);
  if (tensor == nullptr || tensor->shape().empty() || tensor->shape()[0] != count) {
    return InvalidArgument("'", key, "' does not have a row for each of the ", count, " boxes");
  }
  Shape shape = tensor->shape();
  shape[0] = std::ssize(rows);
  FF_ASSIGN_OR_RETURN(Tensor kept, Tensor::Allocate(tensor->dtype(), std::move(shape)));
  for (int64_t i = 0; i < std::ssize(rows); ++i) {
    const Tensor row = tensor->Row(rows[i]);
    std::copy_n(row.data(), row.bytes(), kept.Row(i).data());
  }
  *tensor = std::move(kept);
  return absl::OkStatus();
}

// A point's x and y, and perhaps its visibility.
using Point = std::span<float>;

// Calls `edit` on each point of a copy, as other samples may share the tensor. With `swaps`, each
// point first takes its mirror image's values.
template <typename Edit>
absl::Status EditPoints(Keypoints& keypoints, bool swaps, const Edit& edit) {
  FF_RETURN_IF_ERROR(CheckKeypoints(keypoints));
  const Shape shape = keypoints.shape();
  const int64_t numbers = shape.back();
  const int64_t per_object = shape[shape.size() - 2];
  const std::vector<int>& mirrored = keypoints.mirrored;
  if (swaps && std::ranges::count(mirrored, kUnknownPartner) > 0)
    return InvalidArgument(kUnknownPartners, "; ", kSetFlipPairs);
  const std::span<const float> before = keypoints.values<float>();
  std::vector<float> after(before.size());
  for (int64_t i = 0; i * numbers < std::ssize(before); ++i) {
    const int64_t within = i % per_object;
    const int64_t from = swaps && !mirrored.empty() ? i - within + mirrored[within] : i;
    const Point point = std::span(after).subspan(i * numbers, numbers);
    std::ranges::copy(before.subspan(from * numbers, numbers), point.begin());
    edit(point);
  }
  static_cast<Tensor&>(keypoints) = Tensor::Of(std::move(after), shape);
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckKeypoints(const Keypoints& keypoints) {
  const Shape& shape = keypoints.shape();
  if (keypoints.dtype() != DType::kFloat32 || shape.size() < 2 || shape.back() < 2 ||
      shape.back() > 3) {
    return InvalidArgument("keypoints must be float32 (..., k, 2) or (..., k, 3), not ",
                           Describe(keypoints.dtype(), shape));
  }
  const int64_t per_object = shape[shape.size() - 2];
  const std::vector<int>& mirrored = keypoints.mirrored;
  const auto exists = [&](int point) { return point >= kUnknownPartner && point < per_object; };
  if (!mirrored.empty() &&
      (std::ssize(mirrored) != per_object || !std::ranges::all_of(mirrored, exists)))
    return InvalidArgument("the keypoints' mirror images do not fit their ", per_object, " points");
  return absl::OkStatus();
}

std::string* PictureKeyOf(Value& value) {
  if (auto* boxes = std::get_if<Boxes>(&value)) return &boxes->picture_key;
  if (auto* masks = std::get_if<Masks>(&value)) return &masks->picture_key;
  if (auto* keypoints = std::get_if<Keypoints>(&value)) return &keypoints->picture_key;
  return nullptr;
}

std::set<std::string> KeysThatFollow(const std::string& picture_key, const Fields& fields) {
  std::set<std::string> keys;
  for (const auto& [key, value] : fields) {
    const std::string* const followed = PictureKeyOf(const_cast<Value&>(value));
    if (followed == nullptr || *followed != picture_key) continue;
    keys.insert(key);
    if (const auto* boxes = std::get_if<Boxes>(&value))
      keys.insert(boxes->per_box_keys.begin(), boxes->per_box_keys.end());
  }
  std::erase_if(keys, [&](const std::string& key) { return !fields.contains(key); });
  return keys;
}

void FollowNames(const std::map<std::string, std::string>& names, Fields& fields) {
  const auto follow = [&](std::string& key) {
    if (const auto renamed = names.find(key); renamed != names.end()) key = renamed->second;
  };
  for (auto& [key, value] : fields) {
    if (std::string* picture_key = PictureKeyOf(value)) follow(*picture_key);
    if (auto* boxes = std::get_if<Boxes>(&value))
      std::ranges::for_each(boxes->per_box_keys, follow);
  }
}

absl::Status CheckAreCorners(const Boxes& boxes) {
  if (boxes.format == BoxFormat()) return absl::OkStatus();
  return InvalidArgument("the boxes are no longer corners; put ConvertBoundingBoxFormat after it");
}

absl::Status KeepBoxes(const std::function<bool(const BoxFormat::Box&)>& keeps, Boxes& boxes,
                       Fields& fields) {
  const auto all = std::exchange(boxes.corners, {});
  std::vector<int64_t> kept;
  for (int64_t i = 0; i < std::ssize(all); ++i) {
    if (!keeps(all[i])) continue;
    boxes.corners.push_back(all[i]);
    kept.push_back(i);
  }
  for (const std::string& key : boxes.per_box_keys)
    FF_RETURN_IF_ERROR(KeepRows(key, kept, std::ssize(all), fields));
  return absl::OkStatus();
}

absl::Status Move(const Matrix2x3& map, Boxes& boxes) {
  if (map != Matrix2x3()) FF_RETURN_IF_ERROR(CheckAreCorners(boxes));
  for (auto& box : boxes.corners) {
    // The corners that give the least and the most of a coordinate follow from its row's signs.
    const auto extent = [&](double across, double down, int coordinate) {
      const int least_x = across < 0 ? 2 : 0;
      const int least_y = down < 0 ? 3 : 1;
      return std::pair(map.Apply(box[least_x], box[least_y])[coordinate],
                       map.Apply(box[2 - least_x], box[4 - least_y])[coordinate]);
    };
    const auto [left, right] = extent(map.xx, map.xy, 0);
    const auto [top, bottom] = extent(map.yx, map.yy, 1);
    box = {left, top, right, bottom};
  }
  return absl::OkStatus();
}

absl::Status Move(const Matrix2x3& map, Keypoints& keypoints) {
  return EditPoints(keypoints, /*swaps=*/map.determinant() < 0, [&](Point point) {
    const bool absent = point.size() == 3 && point[0] == 0 && point[1] == 0 && point[2] == 0;
    if (!absent) std::ranges::copy(map.Apply(point[0], point[1]), point.begin());
  });
}

absl::Status Confine(Size size, Boxes& boxes, Fields& fields) {
  FF_RETURN_IF_ERROR(CheckAreCorners(boxes));
  const float limits[] = {static_cast<float>(size.width), static_cast<float>(size.height)};
  for (auto& box : boxes.corners) {
    for (int k = 0; k < 4; ++k) box[k] = std::clamp(box[k], 0.F, limits[k % 2]);
  }
  const auto is_emptied = [](const BoxFormat::Box& box) {
    return box[2] <= box[0] || box[3] <= box[1];
  };
  return KeepBoxes(std::not_fn(is_emptied), boxes, fields);
}

absl::Status Confine(Size size, Keypoints& keypoints) {
  return EditPoints(keypoints, /*swaps=*/false, [&](Point point) {
    const bool inside = point[0] >= 0 && point[0] <= static_cast<float>(size.width) &&
                        point[1] >= 0 && point[1] <= static_cast<float>(size.height);
    if (!inside && point.size() == 3) std::ranges::fill(point, 0);
  });
}

}  // namespace framefeed::internal

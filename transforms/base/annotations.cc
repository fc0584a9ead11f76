#include "framefeed/transforms/base/annotations.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "framefeed/core/data/clip_facts.h"
#include "framefeed/core/status.h"
#include "framefeed/transforms/base/annotation_axes.h"

namespace framefeed::internal {

namespace {

// NaN fails the comparisons, so a box of those has no area either.
bool HasArea(const BoxFormat::Box& box) { return box[2] > box[0] && box[3] > box[1]; }

float AreaOf(const BoxFormat::Box& box) { return (box[2] - box[0]) * (box[3] - box[1]); }

absl::Status CheckFrames(const std::string& key, const Annotation& annotation,
                         const Fields& fields) {
  const auto field = fields.find(annotation.picture_key);
  const auto* const clip = field == fields.end() ? nullptr : std::get_if<Picture>(&field->second);
  if (!annotation.axes.frames || !clip || *annotation.axes.frames == clip->frames_per_view())
    return absl::OkStatus();
  return InvalidArgument("'", key, "' has rows for ", *annotation.axes.frames, " frames, but '",
                         field->first, "' has ", clip->frames_per_view(),
                         "; give it a row for each frame, name its `axes`, or remove it");
}

// The keys of `member`, which must be one of `fields`, and of whatever shares its objects, with the
// number of those objects.
absl::StatusOr<std::pair<std::vector<std::string>, int64_t>> GroupOf(const Annotation& member,
                                                                     const Fields& fields) {
  std::vector<std::string> keys;
  int64_t objects = 0;
  for (const auto& [key, value] : fields) {
    const Annotation* const other = AnnotationOf(value);
    if (other == nullptr || (other != &member && !ShareObjects(*other, member))) continue;
    FF_ASSIGN_OR_RETURN(const Extents extents, WithContext(ExtentsOf(value), key));
    if (!keys.empty() && extents.objects != objects) {
      return InvalidArgument("'", keys[0], "' has ", objects, " objects, but '", key, "' has ",
                             extents.objects, "; give each a row for every object, or say in ",
                             "`rows` which fields belong together");
    }
    objects = extents.objects;
    keys.push_back(key);
  }
  FF_REQUIRE(!keys.empty());
  return std::pair(std::move(keys), objects);
}

// A point's x and y, and perhaps its visibility.
using Point = std::span<float>;

// Calls `edit` on each point of a copy, as other samples may share the tensor. With `swaps`, each
// point first takes its mirror image's values.
template <typename Edit>
absl::Status EditPoints(Keypoints& keypoints, bool swaps, const Edit& edit) {
  FF_RETURN_IF_ERROR(CheckKeypoints(keypoints));
  const Shape shape = keypoints.points.shape();
  const int64_t numbers = shape.back();
  const int64_t per_object = shape[shape.size() - 2];
  const std::vector<int>& mirrored = keypoints.mirrored;
  if (swaps && std::ranges::count(mirrored, kUnknownPartner) > 0)
    return InvalidArgument(kUnknownPartners, "; ", kSetFlipPairs);
  const std::span<const float> before = keypoints.points.values<float>();
  std::vector<float> after(before.size());
  for (int64_t i = 0; i * numbers < std::ssize(before); ++i) {
    const int64_t within = i % per_object;
    const int64_t from = swaps && !mirrored.empty() ? i - within + mirrored[within] : i;
    const Point point = std::span(after).subspan(i * numbers, numbers);
    std::ranges::copy(before.subspan(from * numbers, numbers), point.begin());
    edit(point);
  }
  keypoints.points = Tensor::Of(std::move(after), shape);
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckKeypoints(const Keypoints& keypoints) {
  const Shape& shape = keypoints.points.shape();
  if (keypoints.points.dtype() != DType::kFloat32 || shape.size() < 2 || shape.back() < 2 ||
      shape.back() > 3) {
    return InvalidArgument("keypoints must be float32 (..., k, 2) or (..., k, 3), not ",
                           Describe(keypoints.points.dtype(), shape));
  }
  const int64_t per_object = shape[shape.size() - 2];
  const std::vector<int>& mirrored = keypoints.mirrored;
  const auto exists = [&](int point) { return point >= kUnknownPartner && point < per_object; };
  if (!mirrored.empty() &&
      (std::ssize(mirrored) != per_object || !std::ranges::all_of(mirrored, exists)))
    return InvalidArgument("the keypoints' mirror images do not fit their ", per_object, " points");
  return absl::OkStatus();
}

absl::Status CheckAnnotationsAgree(const Fields& fields) {
  for (const auto& [key, value] : fields) {
    const Annotation* const annotation = AnnotationOf(value);
    if (annotation == nullptr) continue;
    FF_RETURN_IF_ERROR(CheckFrames(key, *annotation, fields));
    FF_RETURN_IF_ERROR(GroupOf(*annotation, fields).status());
  }
  return absl::OkStatus();
}

std::set<std::string> KeysThatFollow(const std::string& picture_key, const Fields& fields) {
  std::set<std::string> keys;
  for (const auto& [key, value] : fields) {
    const Annotation* const annotation = AnnotationOf(value);
    if (annotation != nullptr && annotation->picture_key == picture_key) keys.insert(key);
  }
  return keys;
}

void FollowNames(const std::map<std::string, std::string>& names, Fields& fields) {
  for (auto& [key, value] : fields) {
    Annotation* const annotation = AnnotationOf(value);
    if (annotation == nullptr) continue;
    if (const auto renamed = names.find(annotation->picture_key); renamed != names.end())
      annotation->picture_key = renamed->second;
  }
}

absl::Status KeepFrames(const std::string& picture_key, std::span<const int64_t> positions,
                        Fields& fields) {
  auto& clip = std::get<Picture>(fields.at(picture_key));
  for (const std::string& key : KeysThatFollow(picture_key, fields)) {
    Value& value = fields.at(key);
    if (!AnnotationOf(value)->axes.frames) continue;
    FF_RETURN_IF_ERROR(CheckFrames(key, *AnnotationOf(value), fields));
    FF_ASSIGN_OR_RETURN(value, WithContext(SelectAlong(Axis::kTime, positions, value), key));
    if (auto* rows = std::get_if<Rows>(&value))
      FF_RETURN_IF_ERROR(NoteKeptFrames(positions, clip.frames_per_view(), *rows));
  }
  clip.SelectFrames(positions);
  return DropHiddenTracks(picture_key, fields);
}

absl::Status DropHiddenTracks(const std::string& picture_key, Fields& fields) {
  // The boxes may be in any format by now, so their areas are not known.
  const auto is_shown = [](const BoxFormat::Box& box) {
    return box != BoxFormat::Box{} &&
           std::ranges::none_of(box, [](float x) { return std::isnan(x); });
  };
  for (auto& [key, value] : fields) {
    auto* const boxes = std::get_if<Boxes>(&value);
    if (boxes != nullptr && boxes->picture_key == picture_key && boxes->axes.frames)
      FF_RETURN_IF_ERROR(KeepBoxes(is_shown, *boxes, fields));
  }
  return absl::OkStatus();
}

bool ShareObjects(const Annotation& a, const Annotation& b) {
  return a.axes.objects && b.axes.objects && !a.group.empty() && a.group == b.group &&
         a.picture_key == b.picture_key;
}

absl::Status CheckAreCorners(const Boxes& boxes) {
  if (boxes.format == BoxFormat()) return absl::OkStatus();
  return InvalidArgument("the boxes are no longer corners; put ConvertBoundingBoxFormat after it");
}

absl::Status KeepBoxes(const std::function<bool(const BoxFormat::Box&)>& keeps, Boxes& boxes,
                       Fields& fields) {
  FF_ASSIGN_OR_RETURN(const auto group, GroupOf(boxes, fields));
  const auto& [keys, objects] = group;
  std::vector<bool> is_shown(objects);
  for (int64_t i = 0; BoxFormat::Box& box : boxes.corners) {
    if (keeps(box)) {
      is_shown[i % objects] = true;
    } else {
      box = {};
    }
    ++i;
  }
  std::vector<int64_t> kept;
  for (int64_t object = 0; object < objects; ++object) {
    if (is_shown[object]) kept.push_back(object);
  }
  if (std::ssize(kept) == objects || !boxes.axes.objects || boxes.is_excerpt)
    return absl::OkStatus();
  for (const std::string& key : keys) {
    Value& value = fields.at(key);
    FF_ASSIGN_OR_RETURN(value, SelectAlong(Axis::kObject, kept, value));
  }
  return absl::OkStatus();
}

absl::Status Move(const Matrix2x3& map, Boxes& boxes) {
  if (map == Matrix2x3()) return absl::OkStatus();
  FF_RETURN_IF_ERROR(CheckAreCorners(boxes));
  const bool may_be_hidden = boxes.axes != Axes{.objects = true};
  for (auto& box : boxes.corners) {
    if (may_be_hidden && !HasArea(box)) {
      box = {};
      continue;
    }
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
  boxes.visibility.resize(boxes.corners.size(), 1);
  for (size_t i = 0; i < boxes.corners.size(); ++i) {
    BoxFormat::Box& box = boxes.corners[i];
    const float area = AreaOf(box);
    for (int k = 0; k < 4; ++k) box[k] = std::clamp(box[k], 0.F, limits[k % 2]);
    if (area > 0) boxes.visibility[i] *= AreaOf(box) / area;
  }
  return KeepBoxes(HasArea, boxes, fields);
}

absl::Status Confine(Size size, Keypoints& keypoints) {
  return EditPoints(keypoints, /*swaps=*/false, [&](Point point) {
    const bool inside = point[0] >= 0 && point[0] <= static_cast<float>(size.width) &&
                        point[1] >= 0 && point[1] <= static_cast<float>(size.height);
    if (!inside && point.size() == 3) std::ranges::fill(point, 0);
  });
}

}  // namespace framefeed::internal

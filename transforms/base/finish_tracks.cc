#include "framefeed/transforms/base/finish_tracks.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "framefeed/core/status.h"
#include "framefeed/transforms/base/annotation_axes.h"
#include "framefeed/transforms/base/annotations.h"

namespace framefeed::internal {

namespace {

using Objects = std::vector<int64_t>;  // Positions on the axis of objects.

template <typename Number>
bool HasSetPixel(const Tensor& mask, float fill) {
  return std::ranges::any_of(mask.values<Number>(), [fill](Number value) {
    return value != 0 && static_cast<float>(value) != fill;
  });
}

// An object's frames are rendered only until one shows it, which is mostly the first.
absl::Status RemoveShown(const Masks& masks, const Extents& extents, Objects& hidden) {
  for (int64_t time = 0; time < extents.frames && !hidden.empty(); ++time) {
    Objects still_hidden;
    for (const int64_t object : hidden) {
      const int64_t entry = time * extents.objects + object;
      Picture mask = masks.pixels;
      mask.SelectFrames({&entry, 1});
      const bool is_narrow = mask.dtype() == DType::kUint8;
      if (!is_narrow) mask.Affine({1, 1, 1}, {0, 0, 0});
      FF_ASSIGN_OR_RETURN(const Tensor pixels, mask.Render());
      if (!(is_narrow ? HasSetPixel<uint8_t> : HasSetPixel<float>)(pixels, masks.fill))
        still_hidden.push_back(object);
    }
    hidden = std::move(still_hidden);
  }
  return absl::OkStatus();
}

// Requires points with a visibility.
void RemoveShown(const Keypoints& keypoints, const Extents& extents, Objects& hidden) {
  const std::span<const float> numbers = keypoints.points.values<float>();
  const int64_t per_object = keypoints.points.shape().end()[-2];
  std::vector<bool> is_shown(extents.objects);
  for (int64_t point = 0; point * 3 < std::ssize(numbers); ++point) {
    if (numbers[point * 3 + 2] > 0) is_shown[point / per_object % extents.objects] = true;
  }
  std::erase_if(hidden, [&](int64_t object) { return is_shown[object]; });
}

// Which kind of annotation decides whether a group's objects are shown. The later ones prevail.
enum class Evidence { kNone, kKeypoints, kMasks, kBoxes };

Evidence EvidenceOf(const Value& value) {
  if (std::holds_alternative<Boxes>(value)) return Evidence::kBoxes;
  if (std::holds_alternative<Masks>(value)) return Evidence::kMasks;
  const auto* const keypoints = std::get_if<Keypoints>(&value);
  return keypoints && CheckKeypoints(*keypoints).ok() && keypoints->points.shape().back() == 3
             ? Evidence::kKeypoints
             : Evidence::kNone;
}

// `group` has the annotations that share their objects, of which at least one has frames.
absl::Status DropUnshown(const std::vector<Value*>& group) {
  Evidence best = Evidence::kNone;
  for (const Value* member : group) best = std::max(best, EvidenceOf(*member));
  if (best == Evidence::kNone || best == Evidence::kBoxes) return absl::OkStatus();
  FF_ASSIGN_OR_RETURN(const Extents first, ExtentsOf(*group[0]));
  Objects kept(first.objects);
  std::iota(kept.begin(), kept.end(), 0);
  Objects hidden = kept;
  for (const Value* member : group) {
    if (EvidenceOf(*member) != best) continue;
    if (!AnnotationOf(*member)->axes.frames) return absl::OkStatus();
    FF_ASSIGN_OR_RETURN(const Extents extents, ExtentsOf(*member));
    if (extents.objects != first.objects)
      return InvalidArgument("the annotations of its group differ in their number of objects");
    if (const auto* masks = std::get_if<Masks>(member)) {
      FF_RETURN_IF_ERROR(RemoveShown(*masks, extents, hidden));
    } else {
      RemoveShown(std::get<Keypoints>(*member), extents, hidden);
    }
  }
  if (hidden.empty()) return absl::OkStatus();
  std::erase_if(kept, [&](int64_t object) { return std::ranges::binary_search(hidden, object); });
  for (Value* member : group) {
    FF_ASSIGN_OR_RETURN(*member, SelectAlong(Axis::kObject, kept, *member));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status FinishTracks(Fields& fields) {
  std::set<std::string> clips;
  std::set<const Value*> done;
  for (auto& [key, value] : fields) {
    const Annotation* const track = AnnotationOf(value);
    if (track == nullptr || !track->axes.frames || !track->axes.objects || done.contains(&value))
      continue;
    clips.insert(track->picture_key);
    std::vector<Value*> group;
    for (auto& [name, other] : fields) {
      const Annotation* const about = AnnotationOf(other);
      if (about == track || (about && ShareObjects(*about, *track))) group.push_back(&other);
    }
    done.insert(group.begin(), group.end());
    FF_RETURN_IF_ERROR(WithContext(DropUnshown(group), key));
  }
  for (const std::string& clip : clips) FF_RETURN_IF_ERROR(DropHiddenTracks(clip, fields));
  return absl::OkStatus();
}

}  // namespace framefeed::internal

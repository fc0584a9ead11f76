#include "framefeed/python/native/annotation_spec.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "absl/strings/str_join.h"
#include "framefeed/core/status.h"
#include "framefeed/datasets/inspection.h"
#include "framefeed/python/native/map_pixels.h"
#include "framefeed/transforms/base/annotation_axes.h"
#include "framefeed/transforms/base/annotations.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed::python {

namespace {

using Kind = AnnotationSpec::Kind;

std::string TextOf(const Shape& shape) {
  return absl::StrCat("(", absl::StrJoin(shape, ", "), ")");
}

size_t RankOf(const Axes& axes) { return internal::LeadingShape(axes, {}).size(); }

// The axes of one box, mask or set of points.
size_t EntryRankOf(Kind kind) { return kind == Kind::kRows ? 0 : kind == Kind::kBoxes ? 1 : 2; }

// The same axes, with the lengths that they have in `shape`.
absl::StatusOr<Axes> Measured(Axes axes, const Shape& shape, Kind kind) {
  const size_t rank = RankOf(axes) + EntryRankOf(kind);
  if (kind == Kind::kRows ? shape.size() < rank : shape.size() != rank)
    return InvalidArgument("its shape is ", TextOf(shape), ", but it needs ", rank, " axes");
  if (axes.views) axes.views = shape[0];
  if (axes.frames) axes.frames = shape[axes.views ? 1 : 0];
  if (axes.views == 0 || axes.frames == 0) return InvalidArgument("it has no frames");
  return axes;
}

absl::StatusOr<Boxes> BoxesOf(const Annotation& about, const Tensor& corners) {
  if (corners.dtype() != DType::kFloat32 || corners.shape().back() != 4) {
    return InvalidArgument("boxes must be float32 (..., 4), not ",
                           Describe(corners.dtype(), corners.shape()));
  }
  Boxes boxes("", std::vector<BoxFormat::Box>(corners.size() / 4));
  static_cast<Annotation&>(boxes) = about;
  for (int64_t i = 0; const float number : corners.values<float>()) {
    // NaN marks the frames that do not show a track.
    if (std::isinf(number) || (std::isnan(number) && !about.axes.frames))
      return InvalidArgument("a box has ", number, " for an edge; leave that object out");
    boxes.corners[i / 4][i % 4] = number;
    ++i;
  }
  return boxes;
}

absl::StatusOr<Masks> MasksOf(Annotation about, const Tensor& labels) {
  FF_RETURN_IF_ERROR(CheckMovesExactly(labels));
  Shape shape = labels.shape();
  const bool several = about.axes.frames || about.axes.objects;
  if (about.axes.frames && about.axes.objects) {
    shape.end()[-4] *= shape.end()[-3];
    shape.erase(shape.end() - 3);
  }
  FF_ASSIGN_OR_RETURN(Picture pixels,
                      PictureOf(internal::WithShape(labels, shape), Layout::kTHW, several));
  about.axes.views.reset();
  return Masks{std::move(about), std::move(pixels)};
}

// `about` says which axes the content has, and the content says how long they are.
absl::StatusOr<Value> Make(Kind kind, Annotation about, const RowValues& content) {
  FF_ASSIGN_OR_RETURN(about.axes, Measured(about.axes, content.shape, kind));
  if (kind == Kind::kRows) return Rows{std::move(about), content.values};
  const auto& array = std::get<Tensor>(content.values);
  if (kind == Kind::kBoxes) return BoxesOf(about, array);
  if (kind == Kind::kMasks) return MasksOf(std::move(about), array);
  const Keypoints keypoints = {std::move(about), array};
  FF_RETURN_IF_ERROR(internal::CheckKeypoints(keypoints));
  return keypoints;
}

absl::StatusOr<Value> MasksOfRles(const AnnotationSpec& spec, Annotation about, Size size) {
  const Shape& shape = spec.content.shape;
  if (about.axes.views) return InvalidArgument("RLEs have no axis of views");
  if (shape.size() != RankOf(about.axes))
    return InvalidArgument("its `axes` must name each of the ", shape.size(), " levels of lists");
  FF_ASSIGN_OR_RETURN(about.axes, Measured(about.axes, shape, Kind::kRows));
  FF_ASSIGN_OR_RETURN(Picture pixels, PictureOfRles(*spec.rles, shape, size));
  return Masks{std::move(about), std::move(pixels)};
}

absl::StatusOr<Axes> ParseAxes(std::span<const std::string> names) {
  const auto take = [&](std::string_view name) {
    if (names.empty() || names[0] != name) return false;
    names = names.subspan(1);
    return true;
  };
  Axes axes;
  if (take("view")) axes.views = 1;
  if (take("time")) axes.frames = 1;
  axes.objects = take("object");
  if (names.empty()) return axes;
  return InvalidArgument("its `axes` must be some of view, time and object, in that order");
}

absl::StatusOr<Value> MapOf(const AnnotationSpec& spec, const std::string& picture_key,
                            const Picture& picture) {
  std::optional<bool> has_frames;
  if (spec.axes) {
    FF_ASSIGN_OR_RETURN(const Axes axes, ParseAxes(*spec.axes));
    if (axes.views || axes.objects) return InvalidArgument("a Map's only leading axis is time");
    has_frames = axes.frames.has_value();
  }
  if (spec.pixels && has_frames == true) return InvalidArgument("a file has no axis of time");
  FF_ASSIGN_OR_RETURN(Picture pixels, spec.pixels
                                          ? absl::StatusOr<Picture>(*spec.pixels)
                                          : MapPixelsOf(std::get<Tensor>(spec.content.values),
                                                        spec.map_kind, picture, has_frames));
  if (pixels.size() != picture.size())
    return InvalidArgument(internal::SizesDiffer(pixels.size(), "its picture is", picture.size()));
  Annotation about = {picture_key};
  if (pixels.is_clip()) about.axes.frames = pixels.frames_per_view();
  // Blending would invent depths and motions at edges, and mix in the marks of missing values.
  const bool interpolates = spec.interpolates.value_or(spec.map_kind == Masks::Kind::kValues &&
                                                       pixels.dtype() == DType::kFloat32);
  Masks map = {std::move(about), std::move(pixels),
               interpolates ? Filter::kAntialiasLinear : Filter::kNearestPillow, spec.fill,
               spec.map_kind};
  FF_RETURN_IF_ERROR(FitToKind(map));
  return map;
}

// `key` is empty for the only picture.
absl::StatusOr<std::string> PictureKeyAmong(const Fields& fields, const std::string& key) {
  std::vector<std::string> keys;
  for (const auto& [name, value] : fields) {
    if (std::holds_alternative<Picture>(value)) keys.push_back(name);
  }
  if (std::ranges::count(keys, key) > 0) return key;
  if (key.empty() && keys.size() == 1) return keys[0];
  return InvalidArgument("its `picture` must be the key of a Clip or an Image, and the sample has ",
                         keys.empty() ? "none" : absl::StrJoin(keys, ", "));
}

// Whether a plain array has the usual key and shape of an annotation of this picture.
bool SeemsToFollow(const std::string& key, const Shape& shape, const Picture& picture) {
  if (shape.size() < 2) return false;
  if (key == "boxes" || key == "bboxes") return shape.back() == 4;
  if (key == "keypoints") return shape.back() == 2 || shape.back() == 3;
  const Shape size = {picture.size().height, picture.size().width};
  return (key == "mask" || key == "masks") && !std::ranges::search(shape, size).empty();
}

// Turns the specs of one sample into annotations. Each stage uses what those before it have put in
// the fields.
class Resolver {
 public:
  Resolver(const Unresolved& unresolved, Fields& fields)
      : specs_(unresolved.specs),
        plain_rows_(unresolved.plain_rows),
        sampled_(unresolved.sampled),
        fields_(fields) {}

  absl::Status Run() {
    // Boxes come first, since the number of their objects bears on the others' axes.
    for (const Kind kind :
         {Kind::kBoxes, Kind::kMasks, Kind::kKeypoints, Kind::kRows, Kind::kMap}) {
      for (const auto& [key, spec] : specs_) {
        if (spec.kind != kind) continue;
        FF_ASSIGN_OR_RETURN(Value value, WithContext(Open(key, spec), key));
        fields_.insert_or_assign(key, std::move(value));
      }
    }
    for (const auto& [key, spec] : specs_) {
      for (const std::string& row : spec.rows.value_or(std::vector<std::string>()))
        FF_RETURN_IF_ERROR(WithContext(Claim(key, row), key));
    }
    FF_RETURN_IF_ERROR(ClaimUsualRows());
    FF_RETURN_IF_ERROR(KeepSampledFrames());
    PinPlainGeometry();
    return internal::CheckAnnotationsAgree(fields_);
  }

 private:
  // The spec that names `key` among its rows, or null.
  const AnnotationSpec* ClaimantOf(const std::string& key) const {
    for (const auto& [name, spec] : specs_) {
      if (spec.rows && std::ranges::count(*spec.rows, key) > 0) return &spec;
    }
    return nullptr;
  }

  // The frames that a picture's annotations are given for.
  int64_t AnnotatedFramesOf(const std::string& picture_key) const {
    const auto sampled = sampled_.find(picture_key);
    return sampled != sampled_.end() ? sampled->second.video_length
                                     : std::get<Picture>(fields_.at(picture_key)).frames_per_view();
  }

  absl::Status KeepSampledFrames() {
    for (auto& [key, value] : fields_) {
      const Annotation* const about = AnnotationOf(value);
      const bool is_new = specs_.contains(key) || plain_rows_.contains(key);
      if (!is_new || about == nullptr || !about->axes.frames || about->axes.views) continue;
      if (const auto sampled = sampled_.find(about->picture_key); sampled != sampled_.end()) {
        FF_ASSIGN_OR_RETURN(value, WithContext(sampled->second.RowsOf(value), key));
      }
    }
    return absl::OkStatus();
  }

  bool HasBoxesOf(int64_t objects, const std::string& picture_key) const {
    return std::ranges::any_of(fields_, [&](const auto& field) {
      const auto* const boxes = std::get_if<Boxes>(&field.second);
      if (boxes == nullptr || boxes->picture_key != picture_key || !boxes->axes.objects)
        return false;
      return std::ssize(boxes->corners) ==
             objects * boxes->axes.views.value_or(1) * boxes->axes.frames.value_or(1);
    });
  }

  absl::StatusOr<Axes> AxesOf(const std::string& key, const AnnotationSpec& spec,
                              const std::string& picture_key) const {
    if (spec.axes) return ParseAxes(*spec.axes);
    const Shape& shape = spec.content.shape;
    const size_t entry_rank = spec.rles ? 0 : EntryRankOf(spec.kind);
    if (spec.kind == Kind::kRows || (spec.kind == Kind::kBoxes && shape.size() < 3))
      return Axes{.objects = true};
    if (shape.size() <= entry_rank) return Axes{};
    if (shape.size() > entry_rank + 1) return Axes{.frames = 1, .objects = true};
    const auto& picture = std::get<Picture>(fields_.at(picture_key));
    const bool has_objects =
        spec.rles || ClaimantOf(key) != nullptr || (spec.rows && !spec.rows->empty());
    if (has_objects || !picture.is_clip() || shape[0] != AnnotatedFramesOf(picture_key))
      return Axes{.objects = true};
    if (!HasBoxesOf(shape[0], picture_key)) return Axes{.frames = 1};
    return InvalidArgument("its ", shape[0], " rows may be those of the frames or of the boxes; ",
                           R"(wrap it with axes="time" or axes="object")");
  }

  absl::StatusOr<Value> Open(const std::string& key, const AnnotationSpec& spec) const {
    const AnnotationSpec* const claimant = ClaimantOf(key);
    FF_ASSIGN_OR_RETURN(
        const std::string picture_key,
        PictureKeyAmong(fields_,
                        spec.picture.empty() && claimant ? claimant->picture : spec.picture));
    const auto& picture = std::get<Picture>(fields_.at(picture_key));
    if (spec.kind == Kind::kMap) {
      // A map's axes are told from a picture that has the annotated number of frames.
      Picture annotated = picture;
      annotated.SelectFrames(std::vector<int64_t>(AnnotatedFramesOf(picture_key)));
      return MapOf(spec, picture_key, annotated);
    }
    FF_ASSIGN_OR_RETURN(const Axes axes, AxesOf(key, spec, picture_key));
    if (axes.frames && !picture.is_clip())
      return InvalidArgument("it has an axis of time, but '", picture_key, "' is no clip");
    Annotation about = {picture_key, {}, axes};
    // A group has its leader's key, so boxes that a step makes anew take the old ones' place in it.
    if ((spec.rows || spec.kind == Kind::kBoxes) && claimant == nullptr) about.group = key;
    about.holds_classes =
        spec.kind == Kind::kRows ? key == "labels" : spec.holds_classes && !axes.objects;

    RowValues content = spec.content;
    if (content.shape == Shape{0} && spec.kind == Kind::kMasks)
      Reshape({0, picture.size().height, picture.size().width}, about, content);
    if (content.shape == Shape{0} && spec.kind == Kind::kKeypoints)
      Reshape({0, 0, 3}, about, content);
    if (content.shape == Shape{0} && spec.kind == Kind::kBoxes) Reshape({0, 4}, about, content);
    FF_ASSIGN_OR_RETURN(Value value, spec.rles ? MasksOfRles(spec, about, picture.size())
                                               : Make(spec.kind, about, content));
    if (axes.views && content.shape[0] != picture.views())
      return InvalidArgument("it has ", content.shape[0], " views, and its picture ",
                             picture.views());
    if (auto* keypoints = std::get_if<Keypoints>(&value)) keypoints->mirrored = spec.mirrored;
    if (auto* masks = std::get_if<Masks>(&value)) {
      masks->filter = Filter::kNearestPillow;
      masks->fill = spec.fill;
      if (masks->pixels.size() != picture.size())
        return InvalidArgument(
            internal::SizesDiffer(masks->pixels.size(), "its picture is", picture.size()));
    }
    return value;
  }

  // Gives an empty list the shape of no objects.
  void Reshape(Shape shape, Annotation& about, RowValues& content) const {
    about.axes = {.frames = about.axes.frames, .objects = true};
    about.holds_classes = false;
    if (about.axes.frames) shape.insert(shape.begin(), AnnotatedFramesOf(about.picture_key));
    content = {internal::WithShape(std::get<Tensor>(content.values), shape), shape};
  }

  // The axes of a plain field that has a row for each of the leader's objects.
  absl::StatusOr<Axes> AxesOfRows(const RowValues& rows, const std::string& leader) const {
    FF_ASSIGN_OR_RETURN(const internal::Extents extents, internal::ExtentsOf(fields_.at(leader)));
    const bool may_have_frames = AnnotationOf(fields_.at(leader))->axes.frames &&
                                 rows.shape.size() > 1 && rows.shape[0] == extents.frames &&
                                 rows.shape[1] == extents.objects;
    if (!may_have_frames) return Axes{.objects = true};
    if (extents.frames != extents.objects && std::holds_alternative<Tensor>(rows.values))
      return Axes{.frames = 1, .objects = true};
    return InvalidArgument("its first axis may be of frames or of objects; give it as ",
                           "framefeed.Rows, with `axes`");
  }

  // Makes the field `key` a member of the leader's group.
  absl::Status Claim(const std::string& leader, const std::string& key) {
    Annotation& own = *AnnotationOf(fields_.at(leader));
    const auto field = fields_.find(key);
    if (field == fields_.end())
      return InvalidArgument("its `rows` has '", key, "', but the sample has not");
    if (own.group.empty()) own.group = leader;
    if (const auto plain = plain_rows_.find(key);
        plain != plain_rows_.end() && AnnotationOf(field->second) == nullptr) {
      FF_ASSIGN_OR_RETURN(const Axes axes, WithContext(AxesOfRows(plain->second, leader), key));
      FF_ASSIGN_OR_RETURN(
          field->second,
          Make(Kind::kRows, {own.picture_key, {}, axes, key == "labels"}, plain->second));
    }
    Annotation* const member = AnnotationOf(field->second);
    if (member == nullptr || !member->axes.objects || !own.axes.objects ||
        member->picture_key != own.picture_key) {
      return InvalidArgument("'", key,
                             "' cannot share its objects; `rows` takes lists, arrays and ",
                             "annotations of the same picture that have an axis of objects");
    }
    // A group whose leader a step has removed leaves its members free.
    if (member->group != own.group && fields_.contains(member->group))
      return InvalidArgument("'", key, "' already belongs to '", member->group, "'");
    member->group = own.group;
    return absl::OkStatus();
  }

  bool HasObjects(const std::string& key) const {
    const auto field = fields_.find(key);
    const Annotation* const about = field == fields_.end() ? nullptr : AnnotationOf(field->second);
    return about != nullptr && about->axes.objects;
  }

  // The annotations whose objects the usual rows may describe.
  std::vector<std::string> UsualLeaders() const {
    if (HasObjects("boxes")) return {"boxes"};
    std::vector<std::string> keys;
    for (const auto& [key, value] : fields_) {
      if (std::holds_alternative<Boxes>(value) && HasObjects(key)) keys.push_back(key);
    }
    for (const char* key : {"masks", "keypoints"}) {
      if (keys.empty() && specs_.contains(key) && HasObjects(key)) keys.emplace_back(key);
    }
    for (const auto& [key, spec] : specs_) {
      if (keys.empty() && spec.kind != Kind::kRows && HasObjects(key)) keys.push_back(key);
    }
    std::erase_if(keys, [&](const std::string& key) { return ClaimantOf(key) != nullptr; });
    return keys;
  }

  // The fields that are new in this sample, that nothing has claimed, and that have a usual key or
  // are Rows of objects.
  std::vector<std::string> UnclaimedRows() const {
    std::vector<std::string> keys;
    for (const auto& [key, value] : fields_) {
      const auto spec = specs_.find(key);
      const Annotation* const about = AnnotationOf(value);
      const bool is_free =
          about == nullptr ? plain_rows_.contains(key)
                           : spec != specs_.end() && about->axes.objects && about->group.empty();
      const bool is_usual = std::ranges::count(kUsualRows, key) > 0 ||
                            (about && (key == "masks" || key == "keypoints"));
      if (is_free && (is_usual || std::holds_alternative<Rows>(value))) keys.push_back(key);
    }
    return keys;
  }

  absl::Status ClaimUsualRows() {
    const std::vector<std::string> leaders = UsualLeaders();
    const auto names_its_rows = [&](const std::string& key) {
      return specs_.contains(key) && specs_.at(key).rows;
    };
    for (const std::string& key : UnclaimedRows()) {
      const Annotation* const about = AnnotationOf(fields_.at(key));
      std::vector<std::string> fitting;
      for (const std::string& leader : leaders) {
        if (about && about->picture_key != AnnotationOf(fields_.at(leader))->picture_key) continue;
        if (leader == key) continue;
        if (!names_its_rows(leader) || (about && std::holds_alternative<Rows>(fields_.at(key))))
          fitting.push_back(leader);
      }
      if (fitting.size() > 1) {
        return InvalidArgument("'", key, "' may belong to ", absl::StrJoin(fitting, " or "),
                               "; name it in the `rows` of one");
      }
      if (!fitting.empty()) FF_RETURN_IF_ERROR(Claim(fitting[0], key));
    }
    return absl::OkStatus();
  }

  // A plain array that looks like geometry states no format, so no transform can move it.
  void PinPlainGeometry() {
    for (auto& [key, value] : fields_) {
      auto* const rows = std::get_if<Rows>(&value);
      const Tensor* const array = rows || !AnnotationOf(value) ? TensorIn(value) : nullptr;
      if (array == nullptr || array->size() == 0 || specs_.contains(key)) continue;
      for (const auto& [name, other] : fields_) {
        const auto* const picture = std::get_if<Picture>(&other);
        if (picture == nullptr || !SeemsToFollow(key, array->shape(), *picture)) continue;
        if (rows == nullptr) value = Rows{{name}, *array};
        std::get<Rows>(value).pins_picture = true;
        break;
      }
    }
  }

  const std::map<std::string, AnnotationSpec>& specs_;
  const std::map<std::string, RowValues>& plain_rows_;
  const std::map<std::string, SampledFrames>& sampled_;
  Fields& fields_;
};

absl::StatusOr<Value> RefilledMasks(const Masks& old, const RowValues& content) {
  if (old.kind != Masks::Kind::kLabels) {
    Masks map = old;
    const auto& values = std::get<Tensor>(content.values);
    FF_RETURN_IF_ERROR(CheckMovesExactly(values));
    FF_ASSIGN_OR_RETURN(map.pixels, PictureOf(values, old.pixels.layout(), old.pixels.is_clip()));
    // In another layout the array would be read as several views, or with the wrong channels.
    if (map.pixels.views() != old.pixels.views() || map.pixels.channels() != old.pixels.channels())
      return InvalidArgument("its axes have changed");
    if (map.axes.frames) map.axes.frames = map.pixels.frames_per_view();
    FF_RETURN_IF_ERROR(FitToKind(map));
    return map;
  }
  Annotation about = old;
  if (old.pixels.views() > 1) about.axes.views = 1;
  FF_ASSIGN_OR_RETURN(Value value, Make(Kind::kMasks, about, content));
  std::get<Masks>(value).filter = old.filter;
  std::get<Masks>(value).fill = old.fill;
  return value;
}

}  // namespace

absl::Status Resolve(const Unresolved& unresolved, Fields& fields) {
  return Resolver(unresolved, fields).Run();
}

absl::StatusOr<Value> Refilled(const Value& old, const RowValues& content) {
  Annotation about = *AnnotationOf(old);
  if (const auto* rows = std::get_if<Rows>(&old)) {
    FF_ASSIGN_OR_RETURN(Value value, Make(Kind::kRows, about, content));
    std::get<Rows>(value).pins_picture = rows->pins_picture;
    return value;
  }
  if (const auto* boxes = std::get_if<Boxes>(&old)) {
    FF_ASSIGN_OR_RETURN(Value value, Make(Kind::kBoxes, about, content));
    std::get<Boxes>(value).format = boxes->format;
    std::get<Boxes>(value).is_excerpt = boxes->is_excerpt;
    if (std::get<Boxes>(value).corners.size() == boxes->corners.size())
      std::get<Boxes>(value).visibility = boxes->visibility;
    return value;
  }
  const auto* const masks = std::get_if<Masks>(&old);
  absl::StatusOr<Value> value =
      masks ? RefilledMasks(*masks, content) : Make(Kind::kKeypoints, about, content);
  if (value.ok()) {
    if (!masks) std::get<Keypoints>(*value).mirrored = std::get<Keypoints>(old).mirrored;
    return value;
  }
  if (!about.axes.objects) about.axes = {};
  FF_ASSIGN_OR_RETURN(Value rows, Make(Kind::kRows, about, content));
  std::get<Rows>(rows).pins_picture = true;
  return rows;
}

}  // namespace framefeed::python

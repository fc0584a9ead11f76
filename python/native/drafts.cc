#include "framefeed/python/native/drafts.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "framefeed/transforms/picture_edits.h"

namespace framefeed::python {

namespace {

constexpr char kDescribe[] = "_describe_for_framefeed";

// False if `item` is neither a path nor a number.
bool AddReadable(nb::handle item, Opaque& opaque) {
  if (PyUnicode_Check(item.ptr()) || nb::hasattr(item, "__fspath__")) {
    opaque.texts.push_back(FromText(nb::module_::import_("os").attr("fsdecode")(item)));
    return true;
  }
  return !nb::getattr(item, "ndim", nb::int_(0)).not_equal(nb::int_(0)) &&
         nb::try_cast(item, opaque.numbers.emplace_back());
}

// The key of the picture, or empty if there is none or several.
absl::StatusOr<std::string> NamePictures(Fields& fields, bool strictly) {
  std::vector<std::string> keys;
  for (const char* key : {"image", "video"}) {
    const auto field = fields.find(key);
    if (field == fields.end()) continue;
    if (const auto* tensor = std::get_if<Tensor>(&field->second)) {
      const absl::StatusOr<Picture> picture = WithContext(PictureOf(*tensor), key);
      if (!picture.ok() && strictly) return picture.status();
      if (picture.ok()) field->second = *picture;
    }
    if (std::holds_alternative<Picture>(field->second)) keys.emplace_back(key);
  }
  return keys.size() == 1 ? keys[0] : "";
}

// Only arrays that cannot well be anything else count.
void NameAnnotations(const std::string& picture_key, Fields& fields) {
  const Picture& picture = std::get<Picture>(fields.at(picture_key));
  for (auto& [key, value] : fields) {
    const auto* const array = std::get_if<Tensor>(&value);
    if (array == nullptr) continue;
    const Shape shape = array->shape();
    const bool has_points = shape.size() > 1 && (shape.back() == 2 || shape.back() == 3);
    if (key == "boxes") {
      if (auto boxes = BoxesOf(*array, {picture_key}); boxes.ok()) value = *std::move(boxes);
    } else if (key == "keypoints" && has_points && array->dtype() == DType::kFloat32) {
      value = Keypoints{*array, picture_key};
    } else if (key == "masks" && array->dtype() == DType::kUint8) {
      const auto pixels = PictureOf(*array, Layout::kTHW, /*is_clip=*/shape.size() > 2);
      if (pixels.ok() && pixels->size() == picture.size()) value = Masks{picture_key, *pixels};
    }
  }
  const auto field = fields.find("boxes");
  auto* const boxes = field == fields.end() ? nullptr : std::get_if<Boxes>(&field->second);
  if (boxes != nullptr && boxes->per_box_keys.empty())
    boxes->per_box_keys = UsualRowsOf(*boxes, fields);
}

}  // namespace

absl::StatusOr<Boxes> BoxesOf(const Tensor& corners, Boxes like) {
  const Shape& shape = corners.shape();
  const DType dtype = corners.dtype();
  if (shape.size() != 2 || shape[1] != 4 ||
      (dtype != DType::kFloat32 && dtype != DType::kFloat64 && dtype != DType::kInt64))
    return InvalidArgument("boxes must be float32 (n, 4), not ", Describe(dtype, shape));
  like.corners.resize(shape[0]);
  for (int64_t i = 0; i < corners.size(); ++i) {
    like.corners[i / 4][i % 4] = dtype == DType::kFloat32 ? corners.values<float>()[i]
                                 : dtype == DType::kFloat64
                                     ? static_cast<float>(corners.values<double>()[i])
                                     : static_cast<float>(corners.values<int64_t>()[i]);
  }
  return like;
}

std::vector<std::string> UsualRowsOf(const Boxes& boxes, const Fields& fields) {
  std::vector<std::string> keys;
  for (const char* key : {"labels", "masks", "keypoints"}) {
    const auto field = fields.find(key);
    if (field == fields.end()) continue;
    Shape shape;
    if (const auto* tensor = std::get_if<Tensor>(&field->second)) shape = tensor->shape();
    if (const auto* points = std::get_if<Keypoints>(&field->second);
        points && points->shape().size() == 3)
      shape = points->shape();
    if (const auto* masks = std::get_if<Masks>(&field->second);
        masks && !masks->stacked && masks->pixels.is_clip())
      shape = masks->pixels.shape();
    if (!shape.empty() && shape[0] == std::ssize(boxes.corners)) keys.emplace_back(key);
  }
  return keys;
}

absl::StatusOr<Sample> Draft::Open() && {
  const auto open = [this](Described::Stage stage) -> absl::Status {
    for (const auto& [key, field] : described) {
      if (field.stage != stage) continue;
      FF_ASSIGN_OR_RETURN(Value value, WithContext(field.open(sample.fields), key));
      sample.fields[key] = std::move(value);
    }
    return absl::OkStatus();
  };
  FF_RETURN_IF_ERROR(open(Described::Stage::kPictures));
  std::string named_picture;
  if (naming != Naming::kIgnored) {
    FF_ASSIGN_OR_RETURN(named_picture, NamePictures(sample.fields, naming == Naming::kStrictly));
  }
  FF_RETURN_IF_ERROR(open(Described::Stage::kMasksAndPoints));
  FF_RETURN_IF_ERROR(open(Described::Stage::kBoxes));
  if (naming == Naming::kStrictly && !named_picture.empty())
    NameAnnotations(named_picture, sample.fields);
  return std::move(sample);
}

Value FromObject(nb::handle object, Stacking stacking) {
  if (PyUnicode_CheckExact(object.ptr())) return FromText(object);
  const nb::module_ numpy = nb::module_::import_("numpy");
  const auto is = [&](const char* type) { return nb::isinstance(object, numpy.attr(type)); };
  const bool all = stacking == Stacking::kAllArrays;
  if (all && (PyBool_Check(object.ptr()) || is("bool_") || is("number"))) {
    if (std::optional<Tensor> tensor = CopyArray(numpy.attr("asarray")(object));
        tensor && !is("integer"))
      return *std::move(tensor);
  }
  if (PyFloat_CheckExact(object.ptr()) || is("floating")) return nb::cast<double>(object);
  if (int64_t whole = 0;
      (PyLong_CheckExact(object.ptr()) || is("integer")) && nb::try_cast(object, whole))
    return whole;
  if (is("ndarray") || (all && nb::hasattr(object, "__dlpack__"))) {
    std::optional<Tensor> tensor = CopyArray(object);
    if (tensor && (all || tensor->dtype() <= DType::kFloat64)) return *std::move(tensor);
  }
  return Opaque{Hold(nb::borrow(object))};
}

bool IsDescription(nb::handle object) { return nb::hasattr(object.type(), kDescribe); }

void AddField(const std::string& key, nb::handle object, Stacking stacking, Draft& draft) {
  if (IsDescription(object)) {
    draft.described[key] = nb::cast<Described>(Call(object.attr(kDescribe), nb::make_tuple()));
  } else {
    draft.sample.fields[key] = FromObject(object, stacking);
  }
}

Value FromMeta(nb::handle object) {
  constexpr size_t kMostNumbers = 4;
  if (PyUnicode_CheckExact(object.ptr())) return FromText(object);
  Opaque opaque = {Hold(nb::borrow(object))};
  bool readable = true;
  const bool row = nb::getattr(object, "ndim", nb::int_(0)).equal(nb::int_(1));
  if (row && nb::hasattr(object, "detach") && nb::len(object) > kMostNumbers) {
    readable = false;  // Iterating a tensor would split all of it first.
  } else if (PyList_Check(object.ptr()) || PyTuple_Check(object.ptr()) || row) {
    for (const nb::handle item : object) {
      readable = AddReadable(item, opaque) && opaque.numbers.size() <= kMostNumbers;
      if (!readable) break;
    }
  } else if (!object.is_none()) {
    readable = AddReadable(object, opaque);
  }
  if (!readable) opaque.numbers = {NAN};  // Which no transform accepts.
  return opaque;
}

Fields MetaOf(nb::handle object) {
  if (!nb::isinstance<nb::dict>(object)) Check(InvalidArgument("meta must be a dict"));
  Fields meta;
  for (const auto [key, value] : nb::borrow<nb::dict>(object))
    meta[FromText(key)] = FromMeta(value);
  return meta;
}

Draft DraftOf(const nb::dict& fields, Stacking stacking) {
  Draft draft;
  for (const auto [name, object] : fields) {
    const std::string key = FromText(name);
    if (key == "meta") {
      draft.sample.meta = MetaOf(object);
    } else {
      AddField(key, object, stacking, draft);
    }
  }
  return draft;
}

Sample FromDictUntouched(const nb::dict& fields) {
  Sample sample;
  for (const auto [name, object] : fields) {
    const std::string key = FromText(name);
    if (key == "meta") {
      sample.meta = MetaOf(object);
    } else if (nb::isinstance<Picture>(object)) {
      sample.fields[key] = nb::cast<Picture>(object);
    } else if (PyUnicode_CheckExact(object.ptr())) {
      sample.fields[key] = FromText(object);
    } else {
      sample.fields[key] = Opaque{Hold(nb::borrow(object))};
    }
  }
  return sample;
}

}  // namespace framefeed::python

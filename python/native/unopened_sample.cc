#include "framefeed/python/native/unopened_sample.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "framefeed/core/data/lists.h"
#include "framefeed/transforms/picture_edits.h"
#include "nanobind/stl/string.h"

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

// Whether the fields then have any picture.
bool NamePictures(Fields& fields, bool strictly) {
  bool found = false;
  for (const char* key : {"image", "video"}) {
    const auto field = fields.find(key);
    const auto* const tensor =
        field == fields.end() ? nullptr : std::get_if<Tensor>(&field->second);
    // Two axes are a grey image, but under `video` they are more likely features.
    if (tensor == nullptr || (tensor->shape().size() == 2 && key == std::string_view("video")))
      continue;
    const absl::StatusOr<Picture> picture = WithContext(PictureOf(*tensor), key);
    if (strictly) Check(picture.status());
    if (picture.ok()) field->second = *picture;
    found = found || picture.ok();
  }
  return found;
}

bool IsNumPy(nb::handle object, const char* type) {
  return nb::isinstance(object, nb::module_::import_("numpy").attr(type));
}

// A list, a tuple or the like, and None for any other object.
nb::object AsSequence(nb::handle object) {
  // This also serves arrays of text or objects, and pandas' series.
  nb::object items = nb::hasattr(object, "tolist") ? Call(object.attr("tolist"), nb::make_tuple())
                                                   : nb::borrow(object);
  const bool is_text = PyUnicode_Check(items.ptr()) || PyBytes_Check(items.ptr());
  return !is_text && PySequence_Check(items.ptr()) != 0 && nb::hasattr(items, "__len__") &&
                 !nb::hasattr(items, "keys")
             ? items
             : nb::none();
}

Rows::Items::value_type ItemOf(nb::handle object) {
  const bool is_scalar = nb::getattr(object, "ndim", nb::int_(1)).equal(nb::int_(0));
  const nb::object item =
      is_scalar ? Call(object.attr("item"), nb::make_tuple()) : nb::borrow(object);
  if (int64_t whole = 0; PyLong_CheckExact(item.ptr()) && nb::try_cast(item, whole)) return whole;
  if (PyFloat_CheckExact(item.ptr())) return nb::cast<double>(item);
  Opaque opaque = {Hold(item)};
  // A preview shows the names of classes and of tracks.
  if (PyUnicode_Check(item.ptr())) {
    std::string text;
    if (nb::try_cast(item, text)) opaque.texts.push_back(std::move(text));
  }
  return opaque;
}

// False unless each level is a sequence, and as long as its siblings.
bool Flatten(nb::handle object, size_t level, size_t depth, RowValues& rows) {
  if (level == depth) {
    std::get<Rows::Items>(rows.values).push_back(ItemOf(object));
    return true;
  }
  const nb::object items = AsSequence(object);
  if (items.is_none()) return false;
  const auto length = static_cast<int64_t>(nb::len(items));
  if (rows.shape.size() == level) rows.shape.push_back(length);
  bool fits = rows.shape[level] == length;
  for (const nb::handle item : items) fits = fits && Flatten(item, level + 1, depth, rows);
  return fits;
}

bool IsListOrTuple(nb::handle object) {
  return PyList_Check(object.ptr()) || PyTuple_Check(object.ptr());
}

// A description inside a container would reach the batch as it is, untouched by any transform.
void RefuseNestedDescriptions(const std::string& key, nb::handle object) {
  // A list may hold itself, so only a few levels are looked at.
  constexpr int kMostLevels = 4;
  nb::object first = nb::borrow(object);
  for (int level = 0; level < kMostLevels && IsListOrTuple(first) && nb::len(first) > 0; ++level)
    first = nb::object(first[0]);
  bool found = IsDescription(first);
  if (PyDict_Check(first.ptr())) {
    for (const auto [name, item] : nb::borrow<nb::dict>(first))
      found = found || IsDescription(item);
  }
  if (!found) return;
  Check(InvalidArgument("'", key, "' holds pictures or annotations, which must be fields of the ",
                        "sample itself, or for pictures items of one flat list; for a clip, give ",
                        "one annotation with an axis of time"));
}

// False unless it is a list of pictures, or an empty list, which may stand for one.
bool AddList(const std::string& key, nb::handle object, UnopenedSample& unopened) {
  if (!IsListOrTuple(object)) return false;
  if (PyList_CheckExact(object.ptr()) && nb::len(object) == 0) {
    unopened.sample.fields[key] = internal::ListOf();
    return true;
  }
  // Long lists of tokens or words need no call into Python.
  bool is_plain = true;
  for (const nb::handle item : object) {
    is_plain = is_plain &&
               (PyLong_Check(item.ptr()) || PyFloat_Check(item.ptr()) ||
                PyUnicode_Check(item.ptr()) || PyDict_Check(item.ptr()) || IsListOrTuple(item));
  }
  if (is_plain) return false;
  const nb::object items =
      Call(nb::module_::import_("framefeed._foreign_samples").attr("listed_pictures"),
           nb::make_tuple(object));
  if (items.is_none()) return false;
  unopened.sample.fields[key] = internal::ListOf();
  for (int64_t number = 0; const nb::handle item : items) {
    const std::string item_key = internal::ItemKey(key, number++);
    if (IsListOrTuple(item))
      Check(InvalidArgument("'", item_key, "' is a list within a list of pictures; flatten it"));
    AddField(item_key, item, unopened);
  }
  return true;
}

}  // namespace

Opening OpeningWith(const Resources& resources) {
  Opening opening = {.reading = internal::ReadingForSamples(resources), .photos = true};
  opening.reading.tone_map = true;
  return opening;
}

absl::StatusOr<Sample> UnopenedSample::Open(const Opening& opening, const ClipDraw& draw,
                                            const Fields* given) && {
  std::map<std::string, OpenedPicture> opened;
  for (const auto& [key, value] : sample.fields) {
    if (const auto* array = std::get_if<Picture>(&value); array && array->is_clip())
      opened.emplace(key, OpenedPicture{*array});
  }
  for (const auto& [key, described] : pictures) {
    FF_ASSIGN_OR_RETURN(OpenedPicture picture, WithContext(described.open(opening, draw), key));
    sample.fields[key] = picture.picture;
    if (picture.sampled) annotations.sampled[key] = *picture.sampled;
    if (picture.picture.is_clip()) opened.emplace(key, std::move(picture));
  }
  if (given != nullptr) FF_RETURN_IF_ERROR(internal::FollowFrameIndices(*given, sample.fields));
  // These hold the keys of the user's annotations, so that no clip takes one for its own fields.
  for (const auto& [key, spec] : annotations.specs) sample.fields.try_emplace(key);
  for (const auto& [key, picture] : opened) {
    FF_RETURN_IF_ERROR(AddFieldsOfClip(key, picture, given == nullptr, sample.fields));
  }
  for (const auto& [key, spec] : annotations.specs) sample.fields.erase(key);
  for (auto& [key, spec] : annotations.specs) {
    if (!spec.open) continue;
    FF_ASSIGN_OR_RETURN(spec.pixels, WithContext(spec.open(opening.reading.resources), key));
  }
  FF_RETURN_IF_ERROR(internal::ListFieldsOfItems(sample));
  FF_RETURN_IF_ERROR(Resolve(annotations, sample.fields));
  return std::move(sample);
}

Value FromObject(nb::handle object) {
  if (PyUnicode_CheckExact(object.ptr())) return FromText(object);
  if (int64_t whole = 0; (PyLong_CheckExact(object.ptr()) || IsNumPy(object, "integer")) &&
                         nb::try_cast(object, whole))
    return whole;
  std::optional<Tensor> tensor;
  if (PyBool_Check(object.ptr()) || IsNumPy(object, "bool_") || IsNumPy(object, "inexact")) {
    tensor = CopyArray(nb::module_::import_("numpy").attr("asarray")(object));
  } else if (IsNumPy(object, "ndarray") || nb::hasattr(object, "__dlpack__")) {
    tensor = CopyArray(object);
  }
  if (tensor) return *std::move(tensor);
  if (PyFloat_CheckExact(object.ptr()) || IsNumPy(object, "floating"))
    return nb::cast<double>(object);
  return Opaque{Hold(nb::borrow(object))};
}

std::optional<RowValues> RowValuesOf(nb::handle object, size_t depth) {
  if (Value value = FromObject(object); std::holds_alternative<Tensor>(value)) {
    const auto& tensor = std::get<Tensor>(value);
    if (tensor.shape().size() < depth) return std::nullopt;
    return RowValues{tensor, tensor.shape()};
  }
  RowValues rows = {Rows::Items(), {}};
  if (!Flatten(object, 0, depth, rows)) return std::nullopt;
  // The length of a nested list bears on whether the outer one may be of frames.
  const auto& items = std::get<Rows::Items>(rows.values);
  if (const auto* first = items.empty() ? nullptr : std::get_if<Opaque>(items.data())) {
    if (const nb::object inner = AsSequence(Held(first->object)); !inner.is_none())
      rows.shape.push_back(static_cast<int64_t>(nb::len(inner)));
  }
  return rows;
}

bool IsDescription(nb::handle object) { return nb::hasattr(object.type(), kDescribe); }

void AddField(const std::string& key, nb::handle object, UnopenedSample& unopened) {
  if (!IsDescription(object)) {
    if (AddList(key, object, unopened)) return;
    RefuseNestedDescriptions(key, object);
    unopened.sample.fields[key] = object.is_none() ? internal::None() : FromObject(object);
    return;
  }
  unopened.sample.fields.erase(key);
  const nb::object described = Call(object.attr(kDescribe), nb::make_tuple());
  if (nb::isinstance<Described>(described)) {
    unopened.pictures[key] = nb::cast<Described>(described);
  } else {
    unopened.annotations.specs[key] = nb::cast<AnnotationSpec>(described);
  }
}

void NoteRows(const nb::dict& fields, const Fields& old, UnopenedSample& unopened) {
  std::vector<std::string> keys;
  for (const char* key : kUsualRows) {
    if (!old.contains(key) || !unopened.annotations.specs.empty()) keys.emplace_back(key);
  }
  for (const auto& [key, spec] : unopened.annotations.specs) {
    if (spec.rows) keys.insert(keys.end(), spec.rows->begin(), spec.rows->end());
  }
  for (const std::string& key : keys) {
    const auto field = unopened.sample.fields.find(key);
    if (field == unopened.sample.fields.end() || AnnotationOf(field->second) != nullptr ||
        std::holds_alternative<Picture>(field->second))
      continue;
    if (std::optional<RowValues> rows = RowValuesOf(fields[ToText(key)]))
      unopened.annotations.plain_rows[key] = *std::move(rows);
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

UnopenedSample UnopenedSampleOf(const nb::dict& fields, bool strictly) {
  UnopenedSample unopened;
  for (const auto [name, object] : fields) {
    const std::string key = FromText(name);
    if (key == "meta") {
      unopened.sample.meta = MetaOf(object);
    } else {
      AddField(key, object, unopened);
    }
  }
  if (!NamePictures(unopened.sample.fields, strictly) && unopened.pictures.empty()) return unopened;
  for (const char* key : {"boxes", "masks", "keypoints"}) {
    if (!unopened.sample.fields.contains(key)) continue;
    const nb::object wrapped = Call(nb::module_::import_("framefeed._fields").attr("wrap_plain"),
                                    nb::make_tuple(key, fields[key]));
    if (!wrapped.is_none()) AddField(key, wrapped, unopened);
  }
  if (!unopened.annotations.specs.empty()) NoteRows(fields, {}, unopened);
  return unopened;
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

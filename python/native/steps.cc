#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/core/data/lists.h"
#include "framefeed/core/options.pb.h"
#include "framefeed/pipeline/batch_builder.h"
#include "framefeed/pipeline/batch_transform.h"
#include "framefeed/pipeline/meta_secrets.h"
#include "framefeed/python/native/bindings.h"
#include "framefeed/python/native/unopened_sample.h"
#include "framefeed/render/shared_frames.h"
#include "framefeed/transforms/base/annotation_axes.h"
#include "framefeed/transforms/picture_edits.h"
#include "framefeed/transforms/transform.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/vector.h"

namespace framefeed::python {

namespace {

// A picture or an annotation that a Python step may read. Pixels are decoded only if it does.
struct Unread {
  nb::object Read() {
    absl::StatusOr<Value> pixels;
    RunUnlocked([&] {
      // If the step leaves them as they are, they are rendered again from the same frames.
      const auto* const picture = std::get_if<Picture>(&value);
      if (picture != nullptr) {
        pixels = picture->Render(nullptr, KeepFrames::kYes);
      } else {
        pixels = internal::Realize(value);
      }
    });
    failure = pixels.status();
    original = std::get<Tensor>(Check(std::move(pixels)));
    return ToArray(Check(CopyOf(original->dtype(), original->shape(), original->data())));
  }

  Value value;
  std::optional<Tensor> original;
  absl::Status failure;
  // For a picture, the keys of the rows that belong to its objects.
  std::vector<std::string> object_rows;
  // For a picture, the layout of the array that the step returns, if the step has named another.
  std::optional<Layout> new_layout;
};

// What a field is, for a step that hands it to another library in that library's types.
nb::dict FactsOf(const Unread& unread) {
  nb::dict facts;
  if (const auto* picture = std::get_if<Picture>(&unread.value)) {
    facts["kind"] = "picture";
    facts["layout"] = picture->layout();
    facts["is_clip"] = picture->is_clip();
    facts["object_rows"] = unread.object_rows;
    return facts;
  }
  facts["picture"] = ToText(AnnotationOf(unread.value)->picture_key);
  if (const auto* boxes = std::get_if<Boxes>(&unread.value)) {
    facts["kind"] = boxes->format == BoxFormat() ? "boxes" : "converted boxes";
  } else if (const auto* masks = std::get_if<Masks>(&unread.value)) {
    facts["kind"] = masks->kind == Masks::Kind::kLabels ? "masks" : "map";
  } else {
    facts["kind"] = "keypoints";
  }
  return facts;
}

std::vector<std::string> ObjectRowsOf(const std::string& picture_key, const Fields& fields) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : fields) {
    const auto* const rows = std::get_if<Rows>(&value);
    if (rows && rows->picture_key == picture_key && rows->axes.objects) keys.push_back(key);
  }
  return keys;
}

bool AreEqual(const Tensor& a, const Tensor& b) {
  return a.dtype() == b.dtype() && a.shape() == b.shape() &&
         (a.bytes() == 0 || std::memcmp(a.data(), b.data(), a.bytes()) == 0);
}

// A picture of new pixels in an old one's place.
absl::StatusOr<Picture> Like(const Picture& old, const Tensor& pixels,
                             std::optional<Layout> layout) {
  FF_ASSIGN_OR_RETURN(Picture picture,
                      PictureOf(pixels, layout.value_or(old.layout()), old.is_clip()));
  const bool has_usual_channels = picture.channels() == 1 || picture.channels() == 3;
  if (!has_usual_channels && picture.channels() != old.channels() && picture.size() != old.size())
    return InvalidArgument("its axes are in another order");
  const bool in_place = picture.size() == old.size() && picture.views() == old.views();
  for (int view = 0; view < picture.views(); ++view)
    picture.SetMatrix(view, in_place ? old.matrix(view) : Matrix2x3{NAN, NAN, NAN, NAN, NAN, NAN});
  return picture;
}

// What a picture, masks, boxes or keypoints have become.
absl::StatusOr<Value> Rewrap(const Tensor& tensor, const Value& before,
                             std::optional<Layout> layout) {
  const auto* const picture = std::get_if<Picture>(&before);
  if (picture == nullptr) return Refilled(before, {tensor, tensor.shape()});
  if (picture->format().needs_fractions) {
    return InvalidArgument(
        "a Python step got 8 bits of it, and its file has more; set mode to unchanged to keep "
        "them, or to rgb to give them up");
  }
  absl::StatusOr<Picture> result = Like(*picture, tensor, layout);
  // In another layout it is still a tensor that can be batched.
  return result.ok() ? Value(*std::move(result)) : Value(tensor);
}

bool LieOutside(const Boxes& boxes, Size size) {
  return std::ranges::any_of(boxes.corners, [&](const BoxFormat::Box& box) {
    const BoxFormat::Box corners = boxes.format.ToCorners(box);
    return corners[2] > static_cast<float>(size.width) ||
           corners[3] > static_cast<float>(size.height);
  });
}

absl::Status LeftBehind(std::string_view deed, std::string_view picture,
                        std::string_view follower) {
  return InvalidArgument("a Python step ", deed, " '", picture, "' and left its '", follower,
                         "' behind; move them too, or assign them back if they still fit");
}

// What a step has done that annotations of a picture may have missed.
struct Changes {
  // An annotation that the step never read cannot have followed a picture that it has moved. Nor
  // have boxes that it read and left outside a smaller picture.
  absl::Status CheckFollowers(const Fields& before, const Fields& after) const {
    for (const std::string& key : unchanged) {
      const std::string& picture_key = AnnotationOf(before.at(key))->picture_key;
      const Picture* const old = PictureIn(before, picture_key);
      const Picture* const now = PictureIn(after, picture_key);
      if (old == nullptr || now == nullptr) continue;
      const auto* const boxes = std::get_if<Boxes>(&before.at(key));
      // Boxes in fractions of the picture need not follow its size.
      if (boxes && boxes->format.unit_x != 1 && !mirrored.contains(picture_key)) continue;
      const bool fell_outside =
          boxes && LieOutside(*boxes, now->size()) && !LieOutside(*boxes, old->size());
      if (fell_outside || (unread.contains(key) && now->size() != old->size()))
        return LeftBehind("changed the size of", picture_key, key);
      if (unread.contains(key) && mirrored.contains(picture_key))
        return LeftBehind("mirrored", picture_key, key);
    }
    return absl::OkStatus();
  }

  static const Picture* PictureIn(const Fields& fields, const std::string& key) {
    const auto field = fields.find(key);
    return field == fields.end() ? nullptr : std::get_if<Picture>(&field->second);
  }

  std::set<std::string> unchanged;  // Keys of boxes, masks and keypoints.
  std::set<std::string> unread;     // Some of those.
  std::set<std::string> mirrored;   // Keys of pictures.
};

bool HasGeometry(const Value& value) {
  return std::holds_alternative<Picture>(value) || std::holds_alternative<Masks>(value) ||
         std::holds_alternative<Boxes>(value) || std::holds_alternative<Keypoints>(value);
}

// A value that the step leaves alone gets its secrets back, so a later step can open that file.
nb::dict MetaForStep(Fields meta) {
  internal::RemoveSecrets(meta);
  return ToDict(meta);
}

// One call of a Python step: its argument, and the reading of its result. A field that the step
// returns unchanged keeps its native form.
class StepCall {
 public:
  explicit StepCall(const Sample& sample) : sample_(sample), meta_(MetaForStep(sample.meta)) {
    for (const auto& [key, value] : sample.fields) {
      given_[key] =
          HasGeometry(value)
              ? nb::cast(Unread{.value = value, .object_rows = ObjectRowsOf(key, sample.fields)})
              : ToObject(value);
    }
  }

  nb::dict Argument() const {
    nb::dict fields;
    for (const auto& [key, object] : given_) fields[ToText(key)] = object;
    fields["meta"] = meta_.attr("copy")();
    return fields;
  }

  // A file's fault is not the step's, whatever that has made of the exception.
  absl::Status FailureToRead() const {
    for (const auto& [key, object] : given_) {
      if (nb::isinstance<Unread>(object))
        FF_RETURN_IF_ERROR(nb::cast<const Unread&>(object).failure);
    }
    return absl::OkStatus();
  }

  UnopenedSample ReadResult(const nb::dict& fields, Changes& changes) const {
    UnopenedSample unopened;
    for (const auto [name, object] : fields) {
      const std::string key = FromText(name);
      key == "meta" ? ReadMeta(object, unopened.sample.meta)
                    : ReadField(key, object, unopened, changes);
    }
    NoteRows(fields, sample_.fields, unopened);
    for (const std::string& key : changes.unread) {
      const std::string& picture_key = AnnotationOf(sample_.fields.at(key))->picture_key;
      if (Changes::PictureIn(unopened.sample.fields, picture_key) &&
          IsMirrored(picture_key, fields))
        changes.mirrored.insert(picture_key);
    }
    return unopened;
  }

 private:
  void ReadMeta(nb::handle object, Fields& meta) const {
    meta = MetaOf(object);
    for (const auto [key, value] : nb::borrow<nb::dict>(object)) {
      if (meta_.contains(key) && value.is(meta_[key]))
        meta[FromText(key)] = sample_.meta.at(FromText(key));
    }
  }

  void ReadField(const std::string& key, nb::handle object, UnopenedSample& unopened,
                 Changes& changes) const {
    const auto given = given_.find(key);
    if (given == given_.end() || IsDescription(object)) return AddField(key, object, unopened);
    const Value& before = sample_.fields.at(key);
    // A step may have appended to the empty list that it was given.
    if (internal::ItemsOf(before) != nullptr) return AddField(key, object, unopened);
    const bool is_same = object.is(given->second);
    if (!is_same && internal::ClipFactIn(before))
      return ReadClipFact(key, object, before, unopened);
    // An array is the sample's own memory, which shows any change, but a list is a copy.
    if (const auto* rows = std::get_if<Rows>(&before); rows && !(is_same && TensorIn(before)))
      return ReadRows(key, object, *rows, unopened);
    if (!is_same && !HasGeometry(before)) return AddField(key, object, unopened);
    if (!is_same) {
      const std::optional<Tensor> tensor = CopyArray(object);
      if (!tensor) Check(InvalidArgument(key, ": it must stay an array of numbers"));
      const std::optional<Tensor>& original = OriginalOf(key);
      const std::optional<Layout> layout = nb::cast<const Unread&>(given->second).new_layout;
      if (!original || layout || !AreEqual(*original, *tensor)) {
        unopened.sample.fields[key] = Check(WithContext(Rewrap(*tensor, before, layout), key));
        return;
      }
    }
    unopened.sample.fields[key] = before;
    if (sample_.generated_keys.contains(key)) unopened.sample.generated_keys.insert(key);
    if (!HasGeometry(before) || AnnotationOf(before) == nullptr) return;
    changes.unchanged.insert(key);
    if (is_same) changes.unread.insert(key);
  }

  // A copy of a clip's field still is that field. With other values it is the user's, except that
  // `frame_indices` go on saying which frames the clip shows.
  void ReadClipFact(const std::string& key, nb::handle object, const Value& before,
                    UnopenedSample& unopened) const {
    const auto& old = std::get<Rows>(before);
    // The field of another clip moves here with that clip, as when a list is reordered.
    for (const auto& [other_key, given] : given_) {
      const Rows* const other = internal::ClipFactIn(sample_.fields.at(other_key));
      if (!object.is(given) || other == nullptr || other->fact != old.fact) continue;
      Rows moved = *other;
      moved.picture_key = old.picture_key;
      unopened.sample.fields[key] = std::move(moved);
      return;
    }
    const std::optional<Tensor> array = CopyArray(object);
    if (array && TensorIn(before) && AreEqual(*array, *TensorIn(before))) {
      unopened.sample.fields[key] = before;
      return;
    }
    if (!array && old.is_optional) return AddField(key, object, unopened);
    ReadRows(key, object, old, unopened);
    if (auto* rows = std::get_if<Rows>(&unopened.sample.fields[key])) {
      rows->is_optional = old.is_optional;
      if (old.fact == Rows::Fact::kFrameIndices) rows->fact = old.fact;
    }
  }

  // What no longer has rows, such as a single number, is a field like any other.
  static void ReadRows(const std::string& key, nb::handle object, const Rows& before,
                       UnopenedSample& unopened) {
    const size_t depth = internal::LeadingShape(before.axes, {}).size();
    const std::optional<RowValues> rows = depth > 0 ? RowValuesOf(object, depth) : std::nullopt;
    if (!rows) return AddField(key, object, unopened);
    unopened.sample.fields[key] = Check(WithContext(Refilled(before, *rows), key));
  }

  // What the step has read under a key that has geometry, if it has.
  const std::optional<Tensor>& OriginalOf(const std::string& key) const {
    return nb::cast<const Unread&>(given_.at(key)).original;
  }

  bool IsMirrored(const std::string& key, const nb::dict& returned) const {
    const Picture* const before = Changes::PictureIn(sample_.fields, key);
    if (before == nullptr || before->layout() != Layout::kTHWC) return false;
    const std::optional<Tensor>& original = OriginalOf(key);
    if (!original) return false;
    const nb::object numpy = nb::module_::import_("numpy");
    const nb::object old = ToArray(*original);
    const nb::object now = returned[ToText(key)];
    const auto equals = [&](const nb::object& other) {
      return nb::cast<bool>(Call(numpy.attr("array_equal"), nb::make_tuple(now, other)));
    };
    return !equals(old) && equals(numpy.attr("flip")(old, -2));
  }

  const Sample& sample_;
  std::map<std::string, nb::object> given_;
  nb::dict meta_;
};

// Calls a Python function from (sample, options as JSON, seed) to a sample.
class PythonTransform final : public Transform {
 public:
  PythonTransform(std::shared_ptr<void> function, std::string options, const Resources& resources)
      : function_(std::move(function)),
        options_(std::move(options)),
        opening_(OpeningWith(resources)) {}

  absl::Status Apply(Sample& sample, Random random) const override {
    internal::ShareFrames(sample);
    UnopenedSample unopened;
    Changes changes;
    absl::Status reading;
    const absl::Status status = WithPython(absl::StatusCode::kUnknown, [&] {
      const StepCall call(sample);
      const absl::Cleanup note_reading = [&] { reading = call.FailureToRead(); };
      unopened = call.ReadResult(
          nb::cast<nb::dict>(Call(
              Held(function_), nb::make_tuple(call.Argument(), ToText(options_), random.Bits()))),
          changes);
    });
    FF_RETURN_IF_ERROR(reading);
    FF_RETURN_IF_ERROR(status);
    unopened.sample.context = sample.context;
    unopened.sample.picture_scales = sample.picture_scales;
    FF_ASSIGN_OR_RETURN(
        Sample result,
        std::move(unopened).Open(opening_, {random.Derive(0), sample.context}, &sample.fields));
    // The fault is the step's own, so it is reported as if the step had raised it.
    if (const absl::Status left = changes.CheckFollowers(sample.fields, result.fields); !left.ok())
      return WithPython(absl::StatusCode::kUnknown, [&] { Check(left); });
    sample = std::move(result);
    return absl::OkStatus();
  }

 private:
  std::shared_ptr<void> function_;
  std::string options_;
  Opening opening_;
};

// Calls a Python function from (batch, seed) to a batch of arrays, lists and meta.
class PythonBatchTransform final : public BatchTransform {
 public:
  explicit PythonBatchTransform(std::shared_ptr<void> function) : function_(std::move(function)) {}

  absl::Status Apply(Batch& batch, Random random) const override {
    return WithPython(absl::StatusCode::kUnknown, [&] {
      const nb::dict given = ToDict(batch);
      const auto result = nb::cast<nb::dict>(
          Call(Held(function_), nb::make_tuple(given.attr("copy")(), random.Bits())));
      Batch changed = {
          .meta = batch.meta, .pictures = batch.pictures, .class_count = batch.class_count};
      for (const auto [name, object] : result) {
        const std::string key = FromText(name);
        if (key == "meta") {
          changed.meta.clear();
          for (const nb::handle meta : object) changed.meta.push_back(MetaOf(meta));
        } else if (batch.tensors.contains(key) && object.is(given[name])) {
          changed.tensors[key] = batch.tensors.at(key);
        } else if (nb::isinstance<nb::list>(object)) {
          std::vector<Value>& values = changed.lists[key];
          for (const nb::handle item : object) values.emplace_back(Opaque{Hold(nb::borrow(item))});
        } else {
          changed.tensors[key] = Check(TensorOf(key, object));
        }
      }
      batch = std::move(changed);
    });
  }

 private:
  static absl::StatusOr<Tensor> TensorOf(const std::string& key, nb::handle object) {
    if (std::optional<Tensor> tensor = CopyArray(object)) return *std::move(tensor);
    return InvalidArgument("'", key, "' must be a list, or an array of numbers on the CPU");
  }

  std::shared_ptr<void> function_;
};

}  // namespace

void BindSteps(nb::module_& module) {
  nb::class_<Unread>(module, "Unread")
      .def("read", &Unread::Read)
      .def("facts", FactsOf)
      .def("set_layout", [](Unread& unread, Layout layout) { unread.new_layout = layout; });
  module.def("register_transform", [](std::string name, nb::object function) {
    Registry<Transform>::Add<FreeFormOptions>(
        std::move(name), [held = Hold(std::move(function))](const FreeFormOptions& options,
                                                            const Resources& resources) {
          return std::make_shared<PythonTransform>(held, options.json(), resources);
        });
  });
  Registry<Transform>::Add<FreeFormOptions>(
      "_Function",
      [](const FreeFormOptions& options,
         const Resources& resources) -> Registry<Transform>::Result {
        FF_ASSIGN_OR_RETURN(auto function, BorrowFromConfig(options.json()));
        return std::make_shared<PythonTransform>(std::move(function), "{}", resources);
      });
  Registry<BatchTransform>::Add<FreeFormOptions>(
      "_Function", [](const FreeFormOptions& options) -> Registry<BatchTransform>::Result {
        FF_ASSIGN_OR_RETURN(auto function, BorrowFromConfig(options.json()));
        return std::make_shared<PythonBatchTransform>(std::move(function));
      });
}

}  // namespace framefeed::python

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/core/options.pb.h"
#include "framefeed/loader/batch_builder.h"
#include "framefeed/loader/batch_transform.h"
#include "framefeed/pipeline/meta_secrets.h"
#include "framefeed/python/native/bindings.h"
#include "framefeed/python/native/drafts.h"
#include "framefeed/render/shared_frames.h"
#include "framefeed/transforms/annotations.h"
#include "framefeed/transforms/picture_edits.h"
#include "framefeed/transforms/transform.h"
#include "nanobind/stl/string.h"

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
    const Tensor copy = Check(Tensor::Allocate(original->dtype(), original->shape()));
    std::copy_n(original->data(), original->bytes(), copy.data());
    return ToArray(copy);
  }

  Value value;
  std::optional<Tensor> original;
  absl::Status failure;
};

bool AreEqual(const Tensor& a, const Tensor& b) {
  return a.dtype() == b.dtype() && a.shape() == b.shape() &&
         (a.bytes() == 0 || std::memcmp(a.data(), b.data(), a.bytes()) == 0);
}

// A picture of new pixels in an old one's place.
absl::StatusOr<Picture> Like(const Picture& old, const Tensor& pixels) {
  FF_ASSIGN_OR_RETURN(Picture picture, PictureOf(pixels, old.layout(), old.is_clip()));
  const bool in_place = picture.size() == old.size() && picture.views() == old.views();
  for (int view = 0; view < picture.views(); ++view)
    picture.SetMatrix(view, in_place ? old.matrix(view) : Matrix2x3{NAN, NAN, NAN, NAN, NAN, NAN});
  return picture;
}

// What a picture, masks, boxes or keypoints have become.
absl::StatusOr<Value> Rewrap(const Tensor& tensor, const Value& before) {
  if (const auto* picture = std::get_if<Picture>(&before)) {
    absl::StatusOr<Picture> result = Like(*picture, tensor);
    // In another layout it is still a tensor that can be batched.
    return result.ok() ? Value(*std::move(result)) : Value(tensor);
  }
  if (const auto* old = std::get_if<Masks>(&before)) {
    Masks masks = *old;
    const absl::StatusOr<Picture> pixels = Like(old->pixels, tensor);
    // Losses want label maps as int64, which can still be stacked.
    if (!pixels.ok() && old->stacked) return tensor;
    FF_ASSIGN_OR_RETURN(masks.pixels, pixels);
    return masks;
  }
  if (const auto* old = std::get_if<Keypoints>(&before))
    return Keypoints{tensor, old->picture_key, old->mirrored};
  if (tensor.dtype() != DType::kFloat32) return InvalidArgument("boxes must stay float32 (n, 4)");
  return BoxesOf(tensor, std::get<Boxes>(before));
}

bool HasGeometry(const Value& value) {
  return std::holds_alternative<Picture>(value) || std::holds_alternative<Masks>(value) ||
         std::holds_alternative<Boxes>(value) || std::holds_alternative<Keypoints>(value);
}

// A value that the step leaves alone gets its secrets back, so a later step can open that file.
nb::dict MetaToLend(Fields meta) {
  internal::RemoveSecrets(meta);
  return ToDict(meta);
}

// A sample's trip through a Python step. Whatever comes back unchanged stays what it was.
class Loan {
 public:
  Loan(const Sample& sample, Stacking stacking)
      : sample_(sample), stacking_(stacking), meta_(MetaToLend(sample.meta)) {
    for (const auto& [key, value] : sample.fields) {
      lent_[key] = HasGeometry(value) ? nb::cast(Unread{value}) : ToObject(value);
    }
  }

  nb::dict Lend() const {
    nb::dict fields;
    for (const auto& [key, object] : lent_) fields[ToText(key)] = object;
    fields["meta"] = meta_.attr("copy")();
    return fields;
  }

  // A file's fault is not the step's, whatever that has made of the exception.
  absl::Status FailureToRead() const {
    for (const auto& [key, object] : lent_) {
      if (nb::isinstance<Unread>(object))
        FF_RETURN_IF_ERROR(nb::cast<const Unread&>(object).failure);
    }
    return absl::OkStatus();
  }

  Draft TakeBack(const nb::dict& fields) const {
    Draft draft;
    for (const auto [name, object] : fields) {
      const std::string key = FromText(name);
      key == "meta" ? TakeBackMeta(object, draft.sample.meta) : TakeBackField(key, object, draft);
    }
    for (const auto& [key, after] : draft.sample.fields) {
      const auto before = sample_.fields.find(key);
      if (before != sample_.fields.end() && std::holds_alternative<Picture>(before->second))
        CheckFollowers(key, std::get<Picture>(before->second), fields, after);
    }
    return draft;
  }

 private:
  void TakeBackMeta(nb::handle object, Fields& meta) const {
    meta = MetaOf(object);
    for (const auto [key, value] : nb::borrow<nb::dict>(object)) {
      if (meta_.contains(key) && value.is(meta_[key]))
        meta[FromText(key)] = sample_.meta.at(FromText(key));
    }
  }

  void TakeBackField(const std::string& key, nb::handle object, Draft& draft) const {
    const auto lent = lent_.find(key);
    if (lent == lent_.end() || IsDescription(object))
      return AddField(key, object, stacking_, draft);
    const Value& before = sample_.fields.at(key);
    // A plain array is the sample's own memory, which shows any change.
    if (object.is(lent->second)) {
      draft.sample.fields[key] = before;
      return;
    }
    if (!HasGeometry(before)) return AddField(key, object, stacking_, draft);
    const std::optional<Tensor> tensor = CopyArray(object);
    if (!tensor) Check(InvalidArgument(key, ": it must stay a uint8 or float32 array"));
    const std::optional<Tensor>& original = OriginalOf(key);
    if (original && AreEqual(*original, *tensor)) {
      draft.sample.fields[key] = before;
      return;
    }
    draft.sample.fields[key] = Check(WithContext(Rewrap(*tensor, before), key));
  }

  // What the step has read under a key that has geometry, if it has.
  const std::optional<Tensor>& OriginalOf(const std::string& key) const {
    return nb::cast<const Unread&>(lent_.at(key)).original;
  }

  // An annotation that the step never read cannot have followed a picture that it has moved.
  void CheckFollowers(const std::string& key, const Picture& before, const nb::dict& returned,
                      const Value& after) const {
    const auto* const picture = std::get_if<Picture>(&after);
    if (picture == nullptr) return;
    for (const std::string& follower : internal::KeysThatFollow(key, sample_.fields)) {
      const nb::object name = ToText(follower);
      if (!HasGeometry(sample_.fields.at(follower)) || !returned.contains(name) ||
          !returned[name].is(lent_.at(follower)))
        continue;
      const bool is_resized = picture->size() != before.size();
      if (!is_resized && !IsMirrored(key, before, returned)) return;
      Check(InvalidArgument("a Python step ", is_resized ? "changed the size of '" : "mirrored '",
                            key, "' and left its '", follower,
                            "' behind; move them too, or assign them back if they still fit"));
    }
  }

  bool IsMirrored(const std::string& key, const Picture& before, const nb::dict& returned) const {
    const std::optional<Tensor>& original = OriginalOf(key);
    if (!original || before.layout() != Layout::kTHWC) return false;
    const nb::object numpy = nb::module_::import_("numpy");
    const nb::object old = ToArray(*original);
    const nb::object now = returned[ToText(key)];
    const auto equals = [&](const nb::object& other) {
      return nb::cast<bool>(Call(numpy.attr("array_equal"), nb::make_tuple(now, other)));
    };
    return !equals(old) && equals(numpy.attr("flip")(old, -2));
  }

  const Sample& sample_;
  Stacking stacking_;
  std::map<std::string, nb::object> lent_;
  nb::dict meta_;
};

// Calls a Python function from (sample, options as JSON, seed) to a sample.
class PythonTransform final : public Transform {
 public:
  PythonTransform(std::shared_ptr<void> function, std::string options, Stacking stacking)
      : function_(std::move(function)), options_(std::move(options)), stacking_(stacking) {}

  absl::Status Apply(Sample& sample, Random random) const override {
    internal::ShareFrames(sample);
    Draft draft;
    absl::Status reading;
    const absl::Status status = WithPython(absl::StatusCode::kUnknown, [&] {
      const Loan loan(sample, stacking_);
      const absl::Cleanup note_reading = [&] { reading = loan.FailureToRead(); };
      draft = loan.TakeBack(nb::cast<nb::dict>(
          Call(Held(function_), nb::make_tuple(loan.Lend(), ToText(options_), random.Bits()))));
    });
    FF_RETURN_IF_ERROR(reading);
    FF_RETURN_IF_ERROR(status);
    draft.sample.context = sample.context;
    FF_ASSIGN_OR_RETURN(sample, std::move(draft).Open());
    return absl::OkStatus();
  }

 private:
  std::shared_ptr<void> function_;
  std::string options_;
  Stacking stacking_;
};

// Calls a Python function from (batch, seed) to a batch of arrays, lists and meta.
class PythonBatchTransform final : public BatchTransform {
 public:
  explicit PythonBatchTransform(std::shared_ptr<void> function) : function_(std::move(function)) {}

  absl::Status Apply(Batch& batch, Random random) const override {
    return WithPython(absl::StatusCode::kUnknown, [&] {
      const nb::dict lent = ToDict(batch);
      const auto result = nb::cast<nb::dict>(
          Call(Held(function_), nb::make_tuple(lent.attr("copy")(), random.Bits())));
      Batch changed = {
          .meta = batch.meta, .pictures = batch.pictures, .class_count = batch.class_count};
      for (const auto [name, object] : result) {
        const std::string key = FromText(name);
        if (key == "meta") {
          changed.meta.clear();
          for (const nb::handle meta : object) changed.meta.push_back(MetaOf(meta));
        } else if (batch.tensors.contains(key) && object.is(lent[name])) {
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
  nb::class_<Unread>(module, "Unread").def("read", &Unread::Read);
  module.def("register_transform", [](std::string name, nb::object function) {
    Registry<Transform>::Add<FreeFormOptions>(
        std::move(name), [held = Hold(std::move(function))](const FreeFormOptions& options) {
          return std::make_shared<PythonTransform>(held, options.json(), Stacking::kFourTypes);
        });
  });
  Registry<Transform>::Add<FreeFormOptions>(
      "_Function", [](const FreeFormOptions& options) -> Registry<Transform>::Result {
        FF_ASSIGN_OR_RETURN(auto function, BorrowFromConfig(options.json()));
        return std::make_shared<PythonTransform>(std::move(function), "{}", Stacking::kAllArrays);
      });
  Registry<BatchTransform>::Add<FreeFormOptions>(
      "_Function", [](const FreeFormOptions& options) -> Registry<BatchTransform>::Result {
        FF_ASSIGN_OR_RETURN(auto function, BorrowFromConfig(options.json()));
        return std::make_shared<PythonBatchTransform>(std::move(function));
      });
}

}  // namespace framefeed::python

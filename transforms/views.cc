#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/data/add_field.h"
#include "framefeed/render/shared_frames.h"
#include "framefeed/transforms/base/annotations.h"
#include "framefeed/transforms/base/missing_key.h"
#include "framefeed/transforms/base/picture_transform.h"
#include "framefeed/transforms/base/scenes.h"
#include "framefeed/transforms/base/sequence.h"
#include "framefeed/transforms/base/view_count.h"
#include "framefeed/transforms/views.pb.h"

namespace framefeed {

namespace {

std::string FormOf(const Value& value) {
  if (const auto* picture = std::get_if<Picture>(&value))
    return Describe(picture->dtype(), picture->shape());
  const auto* const tensor = std::get_if<Tensor>(&value);
  return tensor ? "an array of " + Describe(tensor->dtype(), tensor->shape()) : "";
}

// A step in Python may have left arrays in a layout that no picture has.
absl::StatusOr<Value> StackedArrays(const std::vector<Value>& views) {
  const auto& first = std::get<Tensor>(views[0]);
  Shape shape = first.shape();
  shape.insert(shape.begin(), std::ssize(views));
  FF_ASSIGN_OR_RETURN(const Tensor stack, Tensor::Allocate(first.dtype(), shape));
  for (int64_t i = 0; i < std::ssize(views); ++i)
    std::copy_n(std::get<Tensor>(views[i]).data(), first.bytes(), stack.Row(i).data());
  return stack;
}

absl::StatusOr<Value> Stacked(const std::vector<Value>& views) {
  if (views.size() == 1) return views[0];
  const std::string form = FormOf(views[0]);
  if (form.empty()) return InvalidArgument("its transforms left neither a picture nor an array");
  for (const Value& view : views) {
    if (FormOf(view) != form)
      return InvalidArgument("one view is ", form, " and another ", FormOf(view),
                             "; resize or crop to one size");
  }
  if (std::holds_alternative<Tensor>(views[0])) return StackedArrays(views);
  std::vector<Picture> pictures;
  for (const Value& view : views) pictures.push_back(std::get<Picture>(view));
  const auto is_laid_out_alike = [&](const Picture& picture) {
    return picture.layout() == pictures[0].layout();
  };
  if (!std::ranges::all_of(pictures, is_laid_out_alike))
    return InvalidArgument("its views differ in their layout");
  return Picture::Stack(pictures);
}

// Rows that belong to frames alone, such as their numbers, are the same for every view that keeps
// the frames. Such views share them under their old key.
bool IsShared(const Value& value) {
  const auto* const rows = std::get_if<Rows>(&value);
  return rows != nullptr && !rows->axes.objects && !rows->pins_picture;
}

// Whether a view has left shared rows as they were. A step may also reorder frames.
bool IsUnchanged(const Value& value, const Value& old) {
  if (!IsShared(value) || !IsShared(old)) return false;
  const auto& rows = std::get<Rows>(value);
  const auto& old_rows = std::get<Rows>(old);
  if (rows.axes != old_rows.axes || rows.frames != old_rows.frames) return false;
  const Tensor* const a = TensorIn(value);
  const Tensor* const b = TensorIn(old);
  return a == nullptr || b == nullptr ||
         std::ranges::equal(std::span(a->data(), a->bytes()), std::span(b->data(), b->bytes()));
}

class Views final : public Transform {
 public:
  static Registry<Transform>::Result Create(const ViewsOptions& options,
                                            const Resources& resources) {
    FF_RETURN_IF_ERROR(internal::CheckViewCount(options));
    auto views = std::make_shared<Views>();
    views->input_key_ = options.input_key();
    for (const ViewsOptions::View& view : options.views()) {
      if (std::ranges::count(views->kinds_, view.key(), &Kind::key) > 0)
        return InvalidArgument("two views have the key '", view.key(), "'");
      FF_ASSIGN_OR_RETURN(
          auto steps, WithContext(internal::SequenceOf(view.transforms(), resources), view.key()));
      views->kinds_.push_back({view.key(), view.count(), std::move(steps)});
    }
    return views;
  }

  absl::Status Apply(Sample& sample, Random random) const override {
    FF_ASSIGN_OR_RETURN(const std::string input, internal::OnePictureKey(sample, input_key_));
    if (kinds_.size() > 1 || kinds_[0].count > 1) internal::ShareFrames(sample);
    return internal::ForEachScene(sample, {&input, 1},
                                  [&](Sample& scene, std::span<const std::string> keys) {
                                    return Replace(scene, keys[0], random);
                                  });
  }

 private:
  struct Kind {
    std::string key;
    int count;
    std::shared_ptr<const Transform> steps;
  };

  absl::Status Replace(Sample& sample, const std::string& input, Random random) const {
    // A view's transforms see no other picture.
    Sample start = sample;
    std::erase_if(start.fields, [&](const auto& field) {
      return field.first != input && std::holds_alternative<Picture>(field.second);
    });
    Fields shared;
    for (const std::string& key : internal::KeysThatFollow(input, sample.fields)) {
      auto field = sample.fields.extract(key);
      if (IsShared(field.mapped())) shared.insert(std::move(field));
    }
    sample.fields.erase(input);

    for (size_t i = 0; i < kinds_.size(); ++i) {
      const Kind& kind = kinds_[i];
      std::set<std::string> changed;
      FF_ASSIGN_OR_RETURN(
          Fields made, WithContext(Make(kind, start, input, random.Derive(i), changed), kind.key));
      // Shared rows follow the first view that they still describe.
      const auto* const picture = std::get_if<Picture>(&made.at(kind.key));
      const bool has_all_frames =
          !picture ||
          picture->frames_per_view() == std::get<Picture>(start.fields.at(input)).frames_per_view();
      for (auto next = shared.begin(); next != shared.end();) {
        const auto rows = next++;
        Annotation& about = *AnnotationOf(rows->second);
        if (changed.contains(rows->first) || (about.axes.frames && !has_all_frames)) continue;
        about.picture_key = kind.key;
        made.insert(shared.extract(rows));
      }
      for (auto& [key, value] : made)
        FF_RETURN_IF_ERROR(internal::AddField(sample.fields, key, std::move(value), "Views"));
    }
    return absl::OkStatus();
  }

  // `changed` gets the keys of the old annotations that these views have their own versions of.
  static absl::StatusOr<Fields> Make(const Kind& kind, const Sample& start,
                                     const std::string& input, Random random,
                                     std::set<std::string>& changed) {
    Fields made;
    std::vector<Value> pictures;
    for (int number = 0; number < kind.count; ++number) {
      Sample view = start;
      FF_RETURN_IF_ERROR(kind.steps->Apply(view, random.Derive(number)));
      if (!view.fields.contains(input)) return internal::MissingKey("the view", input);
      pictures.push_back(view.fields.at(input));

      // Whatever follows the picture or is new belongs to this view alone.
      const std::string prefix =
          kind.count == 1 ? kind.key + "_" : absl::StrCat(kind.key, "_", number, "_");
      const std::set<std::string> followers = internal::KeysThatFollow(input, view.fields);
      std::map<std::string, std::string> names = {{input, kind.key}};
      Fields own;
      for (auto& [key, value] : view.fields) {
        Annotation* const annotation = AnnotationOf(value);
        if (const auto old = start.fields.find(key); old != start.fields.end()) {
          if (!followers.contains(key)) continue;
          if (IsUnchanged(value, old->second)) continue;
          changed.insert(key);
        }
        // Each view drops objects of its own.
        if (annotation && !annotation->group.empty()) annotation->group.insert(0, prefix);
        names[key] = prefix + key;
        own[prefix + key] = std::move(value);
      }
      internal::FollowNames(names, own);
      made.merge(own);
    }
    FF_ASSIGN_OR_RETURN(made[kind.key], Stacked(pictures));
    return made;
  }

  std::string input_key_;
  std::vector<Kind> kinds_;
};

FRAMEFEED_REGISTER(Transform, "Views", Views, ViewsOptions);

}  // namespace

}  // namespace framefeed

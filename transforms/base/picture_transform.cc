#include "framefeed/transforms/base/picture_transform.h"

#include <utility>

#include "absl/strings/str_join.h"
#include "framefeed/core/data/clip_facts.h"
#include "framefeed/core/data/lists.h"
#include "framefeed/core/status.h"
#include "framefeed/transforms/base/same_scene.h"
#include "framefeed/transforms/base/scenes.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed {
namespace {

// A list, None and an absent field may all stand where other samples have a picture.
bool IsListOrAbsent(const std::string& key, const Fields& fields) {
  const auto field = fields.find(key);
  return field == fields.end() || internal::IsNone(field->second) ||
         internal::ItemsOf(field->second) != nullptr;
}

absl::StatusOr<Picture> AsPicture(const Value& value) {
  if (const auto* picture = std::get_if<Picture>(&value)) return *picture;
  const Tensor* const tensor = TensorIn(value);
  if (tensor == nullptr) return InvalidArgument("it is not a picture");
  return PictureOf(*tensor);
}

}  // namespace

absl::StatusOr<std::vector<std::string>> PictureKeys::Select(Sample& sample) const {
  FF_ASSIGN_OR_RETURN(const std::vector<std::string> inputs,
                      internal::InputKeysIn(sample, inputs_));
  if (inputs.empty()) return inputs;
  const std::vector<std::string>& outputs = outputs_.empty() ? inputs : outputs_;
  if (outputs.size() != inputs.size()) {
    return InvalidArgument("there are ", inputs.size(), " inputs for ", outputs.size(),
                           " output keys");
  }
  Fields chosen;
  Fields facts;  // Of the clips that are copied to other keys.
  std::vector<std::string> keys;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!sample.fields.contains(inputs[i])) continue;
    keys.push_back(outputs[i]);
    if (outputs[i] != inputs[i])
      facts.merge(internal::FactsAs(inputs[i], outputs[i], sample.fields));
    if (IsListOrAbsent(inputs[i], sample.fields)) {
      internal::CopyField(sample.fields, inputs[i], chosen, outputs[i]);
    } else {
      FF_ASSIGN_OR_RETURN(chosen[outputs[i]],
                          WithContext(AsPicture(sample.fields.at(inputs[i])), inputs[i]));
    }
  }
  for (const std::string& key : keys) internal::EraseField(key, sample.fields);
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (outputs[i] != inputs[i] && chosen.contains(outputs[i]))
      internal::ForgetFacts(outputs[i], sample.fields);
  }
  sample.fields.merge(chosen);
  sample.fields.merge(facts);
  return keys;
}

absl::Status PictureTransform::Apply(Sample& sample, Random random) const {
  FF_ASSIGN_OR_RETURN(const std::vector<std::string> selected, keys_.Select(sample));
  const auto edit_scene = [&](Sample& scene, std::span<const std::string> keys) -> absl::Status {
    internal::SameScene same;
    for (const std::string& key : keys) {
      const auto edit = [&] {
        return Edit(scene, key, std::get<Picture>(scene.fields.at(key)), random);
      };
      FF_RETURN_IF_ERROR(keys.size() == 1 ? edit() : same.Watch(scene, key, edit));
    }
    return absl::OkStatus();
  };
  return internal::ForEachScene(sample, selected, edit_scene);
}

absl::StatusOr<std::string> internal::OnePictureKey(const Sample& sample,
                                                    const std::string& input_key) {
  FF_ASSIGN_OR_RETURN(const std::vector<std::string> keys,
                      InputKeysIn(sample, {&input_key, input_key.empty() ? 0U : 1U}));
  if (keys.empty()) return "";
  if (keys.size() > 1)
    return InvalidArgument("set input_key to one of ", absl::StrJoin(keys, ", "));
  if (IsListOrAbsent(keys[0], sample.fields) ||
      std::holds_alternative<Picture>(sample.fields.at(keys[0])))
    return keys[0];
  return InvalidArgument(keys[0], ": it is not a picture");
}

}  // namespace framefeed

#include "framefeed/transforms/base/picture_transform.h"

#include <utility>

#include "absl/strings/str_join.h"
#include "framefeed/core/status.h"
#include "framefeed/transforms/base/missing_key.h"
#include "framefeed/transforms/base/same_scene.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed {
namespace {

absl::StatusOr<Picture> AsPicture(const Value& value) {
  if (const auto* picture = std::get_if<Picture>(&value)) return *picture;
  const Tensor* const tensor = TensorIn(value);
  if (tensor == nullptr) return InvalidArgument("it is not a picture");
  return PictureOf(*tensor);
}

}  // namespace

absl::StatusOr<std::vector<std::string>> PictureKeys::Select(Sample& sample) const {
  std::vector<std::string> inputs = inputs_;
  for (const auto& [key, value] : sample.fields) {
    if (inputs_.empty() && std::holds_alternative<Picture>(value)) inputs.push_back(key);
  }
  if (inputs.empty()) return InvalidArgument("the sample has no picture");
  const std::vector<std::string>& outputs = outputs_.empty() ? inputs : outputs_;
  if (outputs.size() != inputs.size()) {
    return InvalidArgument("there are ", inputs.size(), " inputs for ", outputs.size(),
                           " output keys");
  }
  std::vector<Picture> pictures;
  for (const std::string& key : inputs) {
    const auto field = sample.fields.find(key);
    if (field == sample.fields.end()) return internal::MissingKey("the sample", key);
    FF_ASSIGN_OR_RETURN(Picture picture, WithContext(AsPicture(field->second), key));
    pictures.push_back(std::move(picture));
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    sample.fields.insert_or_assign(outputs[i], std::move(pictures[i]));
  }
  return outputs;
}

absl::Status PictureTransform::Apply(Sample& sample, Random random) const {
  FF_ASSIGN_OR_RETURN(const std::vector<std::string> keys, keys_.Select(sample));
  internal::SameScene scene;
  for (const std::string& key : keys) {
    const auto edit = [&] {
      return Edit(sample, key, std::get<Picture>(sample.fields.at(key)), random);
    };
    FF_RETURN_IF_ERROR(keys.size() == 1 ? edit() : scene.Watch(sample, key, edit));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> internal::OnePictureKey(const Sample& sample,
                                                    const std::string& input_key) {
  std::vector<std::string> pictures;
  for (const auto& [key, value] : sample.fields) {
    if (std::holds_alternative<Picture>(value) && (input_key.empty() || key == input_key))
      pictures.push_back(key);
  }
  if (pictures.size() == 1) return pictures[0];
  if (!input_key.empty()) return internal::MissingKey("the sample", input_key);
  if (pictures.empty()) return InvalidArgument("the sample has no picture");
  return InvalidArgument("set input_key to one of ", absl::StrJoin(pictures, ", "));
}

}  // namespace framefeed

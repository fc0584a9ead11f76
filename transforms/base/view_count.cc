#include "framefeed/transforms/base/view_count.h"

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "framefeed/core/config/component_table.h"
#include "framefeed/core/config/option_rules.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "google/protobuf/any.pb.h"

namespace framefeed::internal {

namespace {

using ::google::protobuf::Any;
using ::google::protobuf::FieldDescriptor;
using ::google::protobuf::Message;

// The views of a sample's pictures by key, where the empty key stands for any other picture.
// Doubles cannot overflow within the depth of a config.
using Counts = std::map<std::string, double>;

double MostOf(const Counts& counts) {
  return std::ranges::max_element(counts, {}, &Counts::value_type::second)->second;
}

double CountOf(const std::string& key, const Counts& counts) {
  return counts.at(counts.contains(key) ? key : "");
}

// The values of a field of strings. Empty if the message has no such field, or leaves it unset.
std::vector<std::string> TextsIn(const Message& message, const std::string& name) {
  const FieldDescriptor* const field = message.GetDescriptor()->FindFieldByName(name);
  if (field == nullptr || field->cpp_type() != FieldDescriptor::CPPTYPE_STRING) return {};
  const auto& reflection = *message.GetReflection();
  if (field->is_repeated()) {
    const auto texts = reflection.GetRepeatedFieldRef<std::string>(message, field);
    return {texts.begin(), texts.end()};
  }
  if (!reflection.HasField(message, field)) return {};
  return {reflection.GetString(message, field)};
}

bool MultipliesViews(const FieldDescriptor& field) {
  if (field.is_repeated() || field.cpp_type() != FieldDescriptor::CPPTYPE_INT32) return false;
  return field.name() == "num_clips" || field.name() == "num_crops" ||
         field.full_name() == "framefeed.ViewsOptions.View.count" ||
         field.full_name() == "framefeed.LoaderConfig.Repeats.count";
}

// The number of views that a transform makes of each, whatever its options say.
int FixedViewsOf(const Message& message) {
  const auto& name = message.GetDescriptor()->full_name();
  if (name == "framefeed.FiveCropOptions") return 5;
  return name == "framefeed.TenCropOptions" ? 10 : 1;
}

// Whether a sample goes through only one of the field's messages, and not through all in turn.
bool HoldsAlternatives(const Message& message, const FieldDescriptor& field) {
  if (field.full_name() == "framefeed.MixOptions.parts") return true;
  if (field.full_name() != "framefeed.RandomChoiceOptions.transforms") return false;
  return message.GetReflection()->GetInt32(message,
                                           message.GetDescriptor()->FindFieldByName("count")) == 1;
}

void Multiply(int factor, const std::vector<std::string>& keys, Counts& counts) {
  for (const std::string& key : keys) counts[key] = CountOf(key, counts) * factor;
  if (!keys.empty()) return;
  for (auto& [key, count] : counts) count *= factor;
}

absl::Status Count(const Message& message, Counts& counts);

absl::Status CountChild(const Message& child, const FieldDescriptor& field, Counts& counts) {
  if (child.GetDescriptor() != Any::descriptor()) return Count(child, counts);
  FF_ASSIGN_OR_RETURN(const Component component,
                      Unpack(RuleOf(field).kind(), static_cast<const Any&>(child)));
  return Count(*component.options, counts);
}

// Each kind of view starts from the one input, and becomes a picture of its own.
absl::Status CountViews(const Message& options, const FieldDescriptor& kinds, Counts& counts) {
  const std::vector<std::string> inputs = TextsIn(options, "input_key");
  const double input = inputs.empty() ? MostOf(counts) : CountOf(inputs[0], counts);
  if (inputs.empty()) counts = {{"", 1}};
  const auto& reflection = *options.GetReflection();
  for (int i = 0; i < reflection.FieldSize(options, &kinds); ++i) {
    const Message& kind = reflection.GetRepeatedMessage(options, &kinds, i);
    Counts own = {{"", input}};
    FF_RETURN_IF_ERROR(Count(kind, own));
    for (const std::string& key : TextsIn(kind, "key")) counts[key] = MostOf(own);
  }
  return absl::OkStatus();
}

absl::Status CountList(const Message& message, const FieldDescriptor& field, Counts& counts) {
  if (field.full_name() == "framefeed.ViewsOptions.views")
    return CountViews(message, field, counts);
  const auto& reflection = *message.GetReflection();
  const Counts before = counts;
  for (int i = 0; i < reflection.FieldSize(message, &field); ++i) {
    const Message& child = reflection.GetRepeatedMessage(message, &field, i);
    if (!HoldsAlternatives(message, field)) {
      FF_RETURN_IF_ERROR(CountChild(child, field, counts));
      continue;
    }
    Counts own = before;
    FF_RETURN_IF_ERROR(CountChild(child, field, own));
    for (const auto& [key, count] : own) counts[key] = std::max(CountOf(key, counts), count);
  }
  return absl::OkStatus();
}

absl::Status Count(const Message& message, Counts& counts) {
  if (const int views = FixedViewsOf(message); views > 1)
    Multiply(views, TextsIn(message, "input_key"), counts);
  const auto& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    if (MultipliesViews(*field)) {
      Multiply(reflection.GetInt32(message, field), TextsIn(message, "input_key"), counts);
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
      FF_RETURN_IF_ERROR(field->is_repeated()
                             ? CountList(message, *field, counts)
                             : CountChild(reflection.GetMessage(message, field), *field, counts));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckViewCount(const Message& options) {
  Counts counts = {{"", 1}};
  // A component that cannot be unpacked gets a better error when it is made.
  if (!Count(options, counts).ok() || MostOf(counts) <= limits::kViews) return absl::OkStatus();
  return LimitExceeded("the counts of clips, crops, views and repeats multiply to ", MostOf(counts),
                       " views of one picture, and the limit is ", limits::kViews,
                       "; lower num_clips, num_crops or a count");
}

}  // namespace framefeed::internal

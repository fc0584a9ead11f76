#include "framefeed/tools/command/pack/config_yaml.h"

#include <memory>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "framefeed/core/config/component_table.h"
#include "framefeed/core/config/option_rules.h"
#include "framefeed/core/config/yaml_converter.h"
#include "framefeed/core/text.h"
#include "framefeed/tools/command/pack/exact_text.h"
#include "google/protobuf/text_format.h"

namespace framefeed::command {

namespace {

using ::google::protobuf::Any;
using ::google::protobuf::FieldDescriptor;
using ::google::protobuf::Message;
using Lines = std::vector<std::string>;

std::string Indented(std::string_view text) { return absl::StrReplaceAll(text, {{"\n", "\n  "}}); }

// `index` is -1 for a field that is no list.
std::string ScalarOf(const Message& message, const FieldDescriptor* field, int index) {
  const auto& values = *message.GetReflection();
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_STRING:
      return JsonString(index < 0 ? values.GetString(message, field)
                                  : values.GetRepeatedString(message, field, index));
    case FieldDescriptor::CPPTYPE_FLOAT:
      return ExactText(index < 0 ? values.GetFloat(message, field)
                                 : values.GetRepeatedFloat(message, field, index));
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return ExactText(index < 0 ? values.GetDouble(message, field)
                                 : values.GetRepeatedDouble(message, field, index));
    default:
      std::string text;
      google::protobuf::TextFormat::PrintFieldValueToString(message, field, index, &text);
      return absl::AsciiStrToLower(text);
  }
}

absl::StatusOr<std::string> MapOf(const Message& message, const std::string& kind);

// What follows the colon of a key.
absl::StatusOr<std::string> ValueOf(const Message& message, const FieldDescriptor* field) {
  const auto& values = *message.GetReflection();
  const Rule& rule = internal::RuleOf(*field);
  const bool holds_maps = field->message_type() != nullptr;
  if (!field->is_repeated()) {
    if (!holds_maps) return " " + ScalarOf(message, field, -1);
    FF_ASSIGN_OR_RETURN(const std::string map,
                        MapOf(values.GetMessage(message, field), rule.kind()));
    return map.starts_with('{') ? " " + map : Indented("\n" + map);
  }
  Lines items;
  for (int i = 0; i < values.FieldSize(message, field); ++i) {
    if (holds_maps) {
      FF_ASSIGN_OR_RETURN(const std::string map,
                          MapOf(values.GetRepeatedMessage(message, field, i), rule.kind()));
      items.push_back("\n- " + Indented(map));
    } else if (rule.pairs() && i % 2 == 1) {
      items.back() = absl::StrCat("[", items.back(), ", ", ScalarOf(message, field, i), "]");
    } else {
      items.push_back(ScalarOf(message, field, i));
    }
  }
  return holds_maps ? Indented(absl::StrJoin(items, ""))
                    : absl::StrCat(" [", absl::StrJoin(items, ", "), "]");
}

absl::StatusOr<Lines> EntriesOf(const Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  Lines entries;
  for (const FieldDescriptor* field : fields) {
    FF_ASSIGN_OR_RETURN(const std::string value, ValueOf(message, field));
    entries.push_back(absl::StrCat(field->name(), ":", value));
  }
  return entries;
}

absl::StatusOr<std::string> MapOfComponent(const internal::Component& component) {
  const Message& options = *component.options;
  const std::string name = "name: " + JsonString(component.registration.name);
  if (options.GetDescriptor() == FreeFormOptions::descriptor()) {
    const auto& own = static_cast<const FreeFormOptions&>(options);
    if (!own.has_json()) return JsonString(component.registration.name);
    return absl::StrCat("{", name, own.json() == "{}" ? "" : ", ", own.json().substr(1));
  }
  FF_ASSIGN_OR_RETURN(Lines entries, EntriesOf(options));
  // A list that the name fills by default must be emptied in so many words.
  const std::unique_ptr<Message> defaults(options.New());
  FF_RETURN_IF_ERROR(internal::ApplyOverrides(component.registration.overrides, *defaults));
  std::vector<const FieldDescriptor*> filled;
  defaults->GetReflection()->ListFields(*defaults, &filled);
  for (const FieldDescriptor* field : filled) {
    if (field->is_repeated() && options.GetReflection()->FieldSize(options, field) == 0)
      entries.push_back(absl::StrCat(field->name(), ": []"));
  }
  entries.insert(entries.begin(), name);
  return absl::StrJoin(entries, "\n");
}

// `kind` is that of the component, if the message is one.
absl::StatusOr<std::string> MapOf(const Message& message, const std::string& kind) {
  if (message.GetDescriptor() == Any::descriptor()) {
    FF_ASSIGN_OR_RETURN(const internal::Component component,
                        internal::Unpack(kind, static_cast<const Any&>(message)));
    return MapOfComponent(component);
  }
  FF_ASSIGN_OR_RETURN(const Lines entries, EntriesOf(message));
  return entries.empty() ? "{}" : absl::StrJoin(entries, "\n");
}

}  // namespace

absl::StatusOr<std::string> YamlOf(const Message& config) {
  FF_ASSIGN_OR_RETURN(const std::string map, MapOf(config, ""));
  return map + "\n";
}

}  // namespace framefeed::command

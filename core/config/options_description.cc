#include "framefeed/core/config/options_description.h"

#include <algorithm>
#include <charconv>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "framefeed/core/config/component_table.h"
#include "framefeed/core/config/option_rules.h"
#include "framefeed/core/config/proto_comments.h"
#include "framefeed/core/config/yaml_converter.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/text_format.h"

namespace framefeed {
namespace {

namespace pb = ::google::protobuf;

// Where a message stands in its file, as SourceCodeInfo addresses it.
std::vector<int> PathOf(const pb::Descriptor& message) {
  if (message.containing_type() == nullptr) {
    return {pb::FileDescriptorProto::kMessageTypeFieldNumber, message.index()};
  }
  std::vector<int> path = PathOf(*message.containing_type());
  path.insert(path.end(), {pb::DescriptorProto::kNestedTypeFieldNumber, message.index()});
  return path;
}

class Comments {
 public:
  explicit Comments(const pb::Descriptor& message) : path_(PathOf(message)) {
    for (auto* entry = internal::ProtoComments::first; entry != nullptr; entry = entry->next) {
      pb::FileDescriptorSet set;
      if (set.ParseFromArray(entry->bytes.data(), static_cast<int>(entry->bytes.size())) &&
          set.file(0).name() == message.file()->name()) {
        info_ = set.file(0).source_code_info();
        return;
      }
    }
  }

  // The lines above a field, or above the message if it is null.
  std::vector<std::string> Above(const pb::FieldDescriptor* field) const {
    std::vector<int> path = path_;
    if (field) path.insert(path.end(), {pb::DescriptorProto::kFieldFieldNumber, field->index()});
    std::vector<std::string> lines;
    for (const auto& location : info_.location()) {
      if (!std::ranges::equal(location.path(), path)) continue;
      for (const auto line : absl::StrSplit(location.leading_comments(), '\n', absl::SkipEmpty())) {
        lines.emplace_back(absl::StripAsciiWhitespace(line));
      }
    }
    return lines;
  }

 private:
  std::vector<int> path_;
  pb::SourceCodeInfo info_;
};

// A field's value, or each item of a list, as YAML. Empty if it has neither a value nor a default.
std::vector<std::string> ItemsOf(const pb::Message& message, const pb::FieldDescriptor* field) {
  const auto text_at = [&](int index) {
    std::string text;
    pb::TextFormat::PrintFieldValueToString(message, field, index, &text);
    return field->enum_type() ? absl::AsciiStrToLower(text) : text;
  };
  if (!field->is_repeated()) {
    const bool known =
        field->has_default_value() || message.GetReflection()->HasField(message, field);
    if (!known) return {};
    return {text_at(-1)};
  }
  std::vector<std::string> items;
  for (int i = 0; i < message.GetReflection()->FieldSize(message, field); ++i) {
    items.push_back(text_at(i));
  }
  if (items.empty()) {
    for (const double value : internal::RuleOf(*field).defaults()) {
      char text[32];  // The shortest form that reads back as the same number.
      items.emplace_back(text, std::to_chars(text, std::end(text), value).ptr);
    }
  }
  return items;
}

std::string TypeOf(const pb::FieldDescriptor& field) {
  using Field = pb::FieldDescriptor;
  std::string type = "int";
  if (field.cpp_type() == Field::CPPTYPE_BOOL) type = "bool";
  if (field.cpp_type() == Field::CPPTYPE_FLOAT || field.cpp_type() == Field::CPPTYPE_DOUBLE)
    type = "float";
  if (field.cpp_type() == Field::CPPTYPE_STRING || field.enum_type()) type = "text";
  if (field.message_type()) type = "map";
  if (const Rule& rule = internal::RuleOf(field); rule.has_kind()) type = rule.kind();
  return field.is_repeated() ? "list of " + type : type;
}

absl::StatusOr<internal::Registration> FindOfAnyKind(std::string_view name) {
  std::vector<std::string> names;
  for (const std::string_view kind : kComponentKinds) {
    if (auto found = internal::FindRegistration(kind, name); found.ok()) return found;
    std::ranges::move(internal::RegisteredNames(kind), std::back_inserter(names));
  }
  return InvalidArgument("unknown component '", name, "'", internal::Suggest(name, names));
}

}  // namespace

std::vector<ComponentGroup> ComponentGroups() {
  std::vector<ComponentGroup> groups;
  for (const std::string_view kind : kComponentKinds) {
    for (auto& [library, names] : internal::NamesByLibrary(kind)) {
      const std::string purpose =
          library.empty() ? "" : absl::StrCat(" for ", library, "'s configs");
      groups.push_back({absl::StrCat(kind, "s", purpose), std::move(names)});
    }
  }
  return groups;
}

bool TakesOneValue(const OptionsDescription::Key& key) {
  const Rule& rule = internal::RuleOf(*key.field);
  return !rule.pairs() && (rule.lengths().empty() || std::ranges::count(rule.lengths(), 1) > 0);
}

bool TakesMap(const OptionsDescription::Key& key) {
  const Rule& rule = internal::RuleOf(*key.field);
  return rule.has_map_into() ||
         (rule.pairs() && key.field->cpp_type() == pb::FieldDescriptor::CPPTYPE_STRING);
}

OptionsDescription DescribeOptions(const pb::Message& defaults) {
  const pb::Descriptor& type = *defaults.GetDescriptor();
  OptionsDescription description = {.message = std::string(type.full_name())};
  if (&type == FreeFormOptions::descriptor()) return description;
  const Comments comments(type);
  description.comment = comments.Above(nullptr);
  for (int i = 0; i < type.field_count(); ++i) {
    const pb::FieldDescriptor* field = type.field(i);
    const Rule& rule = internal::RuleOf(*field);
    OptionsDescription::Key key = {
        .name = std::string(field->name()),
        .comment = comments.Above(field),
        .type = TypeOf(*field),
        .example = rule.example(),
        .required = rule.required(),
        .shown = rule.shown(),
        .means_more_if_given =
            rule.has_in_evaluation() || (field->has_default_value() && rule.has_example()),
        .default_items = ItemsOf(defaults, field),
        .field = field};
    key.default_value = absl::StrJoin(key.default_items, ", ");
    if (field->is_repeated() && !key.default_items.empty())
      key.default_value = absl::StrCat("[", key.default_value, "]");
    if (const pb::EnumDescriptor* choices = field->enum_type()) {
      for (int v = 0; v < choices->value_count(); ++v) {
        key.choices.push_back(absl::AsciiStrToLower(choices->value(v)->name()));
      }
      key.comment.push_back(absl::StrCat("One of: ", absl::StrJoin(key.choices, ", "), "."));
    }
    if (rule.has_in_evaluation())
      key.comment.push_back(
          absl::StrCat("With evaluation the default is ", rule.in_evaluation(), "."));
    description.keys.push_back(std::move(key));
  }
  return description;
}

OptionsDescription DescribeNested(const OptionsDescription::Key& key) {
  OptionsDescription description = DescribeOptions(
      *pb::MessageFactory::generated_factory()->GetPrototype(key.field->message_type()));
  if (description.comment.empty()) description.comment = key.comment;
  return description;
}

absl::StatusOr<OptionsDescription> DescribeComponent(std::string_view name) {
  FF_ASSIGN_OR_RETURN(const internal::Registration registration, FindOfAnyKind(name));
  const std::unique_ptr<pb::Message> defaults(registration.prototype->New());
  FF_RETURN_IF_ERROR(internal::ApplyOverrides(registration.overrides, *defaults));
  return DescribeOptions(*defaults);
}

}  // namespace framefeed

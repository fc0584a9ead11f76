#include "framefeed/core/config/option_rules.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <optional>
#include <vector>

#include "absl/strings/str_join.h"
#include "framefeed/core/config/component_table.h"
#include "framefeed/core/config/yaml_converter.h"
#include "framefeed/core/joined_shards.h"
#include "google/protobuf/text_format.h"

namespace framefeed::internal {
namespace {

using ::google::protobuf::Any;
using ::google::protobuf::FieldDescriptor;
using ::google::protobuf::Message;

int CountOf(const Message& message, const FieldDescriptor* field) {
  const auto& reflection = *message.GetReflection();
  return field->is_repeated() ? reflection.FieldSize(message, field)
                              : static_cast<int>(reflection.HasField(message, field));
}

std::optional<double> NumberAt(const Message& m, const FieldDescriptor* f, int i) {
  const auto& r = *m.GetReflection();
  const bool list = f->is_repeated();
  switch (f->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return list ? r.GetRepeatedInt32(m, f, i) : r.GetInt32(m, f);
    case FieldDescriptor::CPPTYPE_INT64:
      return list ? r.GetRepeatedInt64(m, f, i) : r.GetInt64(m, f);
    case FieldDescriptor::CPPTYPE_UINT32:
      return list ? r.GetRepeatedUInt32(m, f, i) : r.GetUInt32(m, f);
    case FieldDescriptor::CPPTYPE_UINT64:
      return list ? r.GetRepeatedUInt64(m, f, i) : r.GetUInt64(m, f);
    case FieldDescriptor::CPPTYPE_FLOAT:
      return list ? r.GetRepeatedFloat(m, f, i) : r.GetFloat(m, f);
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return list ? r.GetRepeatedDouble(m, f, i) : r.GetDouble(m, f);
    default:
      return std::nullopt;
  }
}

absl::Status AddDefault(Message& message, const FieldDescriptor* field, double value) {
  const auto& reflection = *message.GetReflection();
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      reflection.AddInt32(&message, field, static_cast<int32_t>(value));
      return absl::OkStatus();
    case FieldDescriptor::CPPTYPE_FLOAT:
      reflection.AddFloat(&message, field, static_cast<float>(value));
      return absl::OkStatus();
    case FieldDescriptor::CPPTYPE_DOUBLE:
      reflection.AddDouble(&message, field, value);
      return absl::OkStatus();
    default:
      return InvalidArgument("has defaults, so it must be a list of int32, float or double");
  }
}

absl::Status CheckField(Message& message, const FieldDescriptor* field) {
  const Rule& rule = RuleOf(*field);
  if (field->is_repeated() && CountOf(message, field) == 0) {
    for (const double value : rule.defaults())
      FF_RETURN_IF_ERROR(AddDefault(message, field, value));
  }
  const int count = CountOf(message, field);
  if (count == 0) return rule.required() ? InvalidArgument("is required") : absl::OkStatus();
  if (!rule.lengths().empty() && std::ranges::count(rule.lengths(), count) == 0) {
    return InvalidArgument("needs ", absl::StrJoin(rule.lengths(), " or "), " values, not ", count);
  }
  if (rule.pairs() && count % 2 != 0) return InvalidArgument("needs pairs of values");
  for (int i = 0; i < count; ++i) {
    if (field->message_type() != nullptr) {
      const auto& reflection = *message.GetReflection();
      FF_RETURN_IF_ERROR(ApplyRules(field->is_repeated()
                                        ? *reflection.MutableRepeatedMessage(&message, field, i)
                                        : *reflection.MutableMessage(&message, field)));
      continue;
    }
    const std::optional<double> value = NumberAt(message, field, i);
    if (!value) break;
    if (!std::isfinite(*value)) return InvalidArgument("must be finite");
    if (rule.has_min() && *value < rule.min()) {
      return InvalidArgument("must be at least ", rule.min(), ", not ", *value);
    }
    if (rule.has_max() && *value > rule.max()) {
      return InvalidArgument("must be at most ", rule.max(), ", not ", *value);
    }
    if (rule.has_above() && *value <= rule.above()) {
      return InvalidArgument("must be above ", rule.above(), ", not ", *value);
    }
    if (rule.ascending() && i > 0 && *value < NumberAt(message, field, i - 1)) {
      return InvalidArgument("must have its smaller value first");
    }
  }
  return absl::OkStatus();
}

bool IsPathAmongNames(const Message& message, const FieldDescriptor* field, int i,
                      const PathResolver& resolve) {
  // A path stands alone, or after one word that says how to read it.
  const int count = CountOf(message, field);
  if (!RuleOf(*field).may_be_path() || count > 2 || i != count - 1) return false;
  const std::string value = message.GetReflection()->GetRepeatedString(message, field, i);
  std::error_code absent;
  return value.find_first_of("/.") != value.npos && std::filesystem::exists(resolve(value), absent);
}

// An item of a list of paths may join several, each of which may be relative.
std::string ResolveEach(const std::string& item, const PathResolver& resolve) {
  std::vector<std::string> paths = SplitJoinedShards(item);
  for (std::string& path : paths) path = resolve(path);
  return absl::StrJoin(paths, kShardSeparator);
}

// Rewrites every path, and shows every component to `visit`, however deep they lie.
absl::Status Walk(Message& message, const PathResolver& resolve,
                  const std::function<void(const Component&)>& visit) {
  const auto& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    const bool list = field->is_repeated();
    for (int i = 0; i < CountOf(message, field); ++i) {
      if (list && (RuleOf(*field).path() || IsPathAmongNames(message, field, i, resolve))) {
        reflection.SetRepeatedString(
            &message, field, i,
            ResolveEach(reflection.GetRepeatedString(message, field, i), resolve));
      } else if (RuleOf(*field).path()) {
        reflection.SetString(&message, field, resolve(reflection.GetString(message, field)));
      } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
        Message& child = list ? *reflection.MutableRepeatedMessage(&message, field, i)
                              : *reflection.MutableMessage(&message, field);
        if (child.GetDescriptor() != Any::descriptor()) {
          FF_RETURN_IF_ERROR(Walk(child, resolve, visit));
          continue;
        }
        auto& any = static_cast<Any&>(child);
        FF_ASSIGN_OR_RETURN(const Component component, Unpack(RuleOf(*field).kind(), any));
        visit(component);
        FF_RETURN_IF_ERROR(Walk(*component.options, resolve, visit));
        Pack(component, any);
      }
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<int> LevelsOf(const google::protobuf::Descriptor* type, const Message& message) {
  const auto& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  int most = 0;
  for (const FieldDescriptor* field : fields) {
    for (int i = 0; field->message_type() != nullptr && i < CountOf(message, field); ++i) {
      const Message* child = field->is_repeated()
                                 ? &reflection.GetRepeatedMessage(message, field, i)
                                 : &reflection.GetMessage(message, field);
      Component component;
      if (child->GetDescriptor() == Any::descriptor()) {
        FF_ASSIGN_OR_RETURN(component,
                            Unpack(RuleOf(*field).kind(), static_cast<const Any&>(*child)));
        child = component.options.get();
      }
      FF_ASSIGN_OR_RETURN(const int inside, LevelsOf(type, *child));
      most = std::max(most, inside + (child->GetDescriptor() == type ? 1 : 0));
    }
  }
  return most;
}

}  // namespace

absl::StatusOr<int> NestingOf(const Message& options) {
  return LevelsOf(options.GetDescriptor(), options);
}

const Rule& RuleOf(const FieldDescriptor& field) { return field.options().GetExtension(rule); }

absl::Status ApplyRules(Message& message) {
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = message.GetDescriptor()->field(i);
    if (const absl::Status status = CheckField(message, field); !status.ok()) {
      return InvalidArgument("'", field->name(), "' ", status.message());
    }
  }
  return absl::OkStatus();
}

absl::Status ResolvePaths(Message& message, const PathResolver& resolve) {
  return Walk(message, resolve, [](const Component&) {});
}

absl::Status ApplyEvaluationDefaults(Message& message) {
  absl::Status status;
  FF_RETURN_IF_ERROR(Walk(message, std::identity(), [&](const Component& component) {
    Message& options = *component.options;
    for (int i = 0; i < options.GetDescriptor()->field_count(); ++i) {
      const FieldDescriptor* field = options.GetDescriptor()->field(i);
      const Rule& rule = RuleOf(*field);
      if (!rule.has_in_evaluation() || CountOf(options, field) > 0) continue;
      status.Update(
          ApplyOverrides(absl::StrCat(field->name(), ": ", rule.in_evaluation()), options));
    }
  }));
  return status;
}

absl::Status KeepTrainingDefaults(Message& message) {
  return Walk(message, std::identity(), [](const Component& component) {
    Message& options = *component.options;
    for (int i = 0; i < options.GetDescriptor()->field_count(); ++i) {
      const FieldDescriptor* field = options.GetDescriptor()->field(i);
      if (!RuleOf(*field).has_in_evaluation() || field->is_repeated()) continue;
      std::string value;
      google::protobuf::TextFormat::PrintFieldValueToString(options, field, -1, &value);
      google::protobuf::TextFormat::ParseFieldValueFromString(value, field, &options);
    }
  });
}

absl::StatusOr<std::set<std::string>> ComponentNamesIn(Message& message, std::string_view kind) {
  std::set<std::string> names;
  FF_RETURN_IF_ERROR(Walk(message, std::identity(), [&](const Component& component) {
    if (component.registration.kind == kind) names.insert(component.registration.name);
  }));
  return names;
}

}  // namespace framefeed::internal

#include "framefeed/core/config/yaml_converter.h"

#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "framefeed/core/config/component_table.h"
#include "framefeed/core/config/option_rules.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/text.h"
#include "framefeed/core/yaml_documents.h"
#include "yaml-cpp/yaml.h"

namespace framefeed::internal {
namespace {

using ::google::protobuf::Any;
using ::google::protobuf::FieldDescriptor;
using ::google::protobuf::Message;

struct Entry {
  YAML::Node key;
  YAML::Node value;
};

// A map's entries in order, followed by those that its merge keys (<<) add.
absl::StatusOr<std::vector<Entry>> EntriesOf(const YAML::Node& map) {
  std::vector<Entry> entries;
  std::vector<YAML::Node> bases;
  std::set<std::string> seen;
  for (const auto& item : map) {
    if (item.first.Scalar() == "<<" && item.second.IsSequence()) {
      for (const auto& base : item.second) bases.push_back(base);
    } else if (item.first.Scalar() == "<<") {
      bases.push_back(item.second);
    } else if (seen.insert(absl::AsciiStrToLower(item.first.Scalar())).second) {
      entries.push_back({item.first, item.second});
    } else {
      return InvalidArgument("line ", item.first.Mark().line + 1, ": '", item.first.Scalar(),
                             "' is given twice");
    }
  }
  for (const YAML::Node& base : bases) {
    if (!base.IsMap()) return InvalidArgument("line ", base.Mark().line + 1, ": << needs a map");
    FF_ASSIGN_OR_RETURN(const std::vector<Entry> inherited, EntriesOf(base));
    for (const Entry& entry : inherited) {
      if (seen.insert(absl::AsciiStrToLower(entry.key.Scalar())).second) entries.push_back(entry);
    }
  }
  return entries;
}

template <typename... Parts>
absl::Status ErrorAt(const YAML::Node& node, const std::string& path, const Parts&... parts) {
  return InvalidArgument("line ", std::max(node.Mark().line, 0) + 1, path.empty() ? "" : ", ", path,
                         ": ", parts...);
}

// Aliases can make a small text expand without bound, so the expanded tree is what is counted.
absl::Status CheckExtent(const YAML::Node& node, int depth, int& values) {
  if (depth > limits::kConfigDepth) {
    return LimitExceeded("the config nests deeper than ", limits::kConfigDepth, " levels");
  }
  values += 1 + static_cast<int>(node.IsScalar() ? node.Scalar().size() / 64 : 0);
  if (values > limits::kConfigValues) {
    return LimitExceeded("the config has more than ", limits::kConfigValues, " values");
  }
  for (const auto& item : node) {
    FF_RETURN_IF_ERROR(
        CheckExtent(node.IsMap() ? item.second : YAML::Node(item), depth + 1, values));
  }
  return absl::OkStatus();
}

// The number of the first line that a tab indents, or 0. JSON may have such lines.
int LineIndentedByTab(std::string_view text) {
  if (absl::StartsWith(absl::StripLeadingAsciiWhitespace(text), "{")) return 0;
  const std::string without_crlf = absl::StrReplaceAll(text, {{"\r\n", "\n"}});
  int number = 0;
  for (const std::string_view line : absl::StrSplit(without_crlf, absl::ByAnyChar("\r\n"))) {
    ++number;
    const size_t content = line.find_first_not_of(" \t");
    if (content != std::string_view::npos && line.find('\t') < content) return number;
  }
  return 0;
}

// In a text of one line, such as a Python dict becomes, only the path of keys tells a place.
absl::Status WithoutOnlyLine(std::string_view text, const absl::Status& status) {
  std::string_view message = status.message();
  if (text.find_first_of("\r\n") != std::string_view::npos) return status;
  if (!absl::ConsumePrefix(&message, "line 1, ") && !absl::ConsumePrefix(&message, "line 1: "))
    return status;
  return InvalidArgument(message);
}

absl::StatusOr<YAML::Node> Load(std::string_view yaml) {
  if (std::ssize(yaml) > limits::kConfigBytes) {
    return LimitExceeded("the config is larger than ", limits::kConfigBytes >> 20, " MiB");
  }
  std::vector<YAML::Node> documents;
  try {
    documents = ParseYamlDocuments(yaml);
  } catch (const YAML::Exception& error) {
    if (const int line = LineIndentedByTab(yaml); line > 0)
      return InvalidArgument("line ", line, ": a tab indents it, but YAML allows only spaces");
    return InvalidArgument("line ", error.mark.line + 1, ": not valid YAML or JSON: ", error.msg);
  }
  if (documents.empty()) return InvalidArgument("the config is empty");
  if (documents.size() > 1) return ErrorAt(documents[1], "", "a config is a single document");
  int values = 0;
  FF_RETURN_IF_ERROR(CheckExtent(documents[0], 0, values));
  return documents[0];
}

// Also takes whole numbers written as 8.0 or 1e3.
template <typename T>
bool ParseInteger(const std::string& text, T* value) {
  if (absl::SimpleAtoi(text, value)) return true;
  double real = 0;
  return absl::SimpleAtod(text, &real) && real == std::floor(real) && std::abs(real) < 0x1p53 &&
         absl::SimpleAtoi(absl::StrCat(static_cast<int64_t>(real)), value);
}

// With `word_booleans`, yes, no, on and off are booleans too, as in YAML 1.1.
absl::StatusOr<std::string> ToJson(const YAML::Node& node, bool word_booleans,
                                   bool without_name = false) {
  if (node.IsNull()) return "null";
  std::vector<std::string> parts;
  if (node.IsSequence()) {
    for (const auto& item : node) {
      FF_ASSIGN_OR_RETURN(parts.emplace_back(), ToJson(item, word_booleans));
    }
    return absl::StrCat("[", absl::StrJoin(parts, ","), "]");
  }
  if (node.IsMap()) {
    FF_ASSIGN_OR_RETURN(const std::vector<Entry> entries, EntriesOf(node));
    for (const Entry& entry : entries) {
      if (without_name && absl::AsciiStrToLower(entry.key.Scalar()) == "name") continue;
      FF_ASSIGN_OR_RETURN(const std::string value, ToJson(entry.value, word_booleans));
      parts.push_back(absl::StrCat(JsonString(entry.key.Scalar()), ":", value));
    }
    return absl::StrCat("{", absl::StrJoin(parts, ","), "}");
  }
  const std::string& text = node.Scalar();
  if (node.Tag() == "?") {  // Unquoted.
    const std::string lower = absl::AsciiStrToLower(text);
    if (lower == "true" || lower == "false") return lower;
    if (word_booleans && (lower == "yes" || lower == "on")) return "true";
    if (word_booleans && (lower == "no" || lower == "off")) return "false";
    if (int64_t whole = 0; absl::SimpleAtoi(text, &whole)) return absl::StrCat(whole);
    if (double real = 0; absl::SimpleAtod(text, &real) && std::isfinite(real)) {
      return absl::StrFormat("%.17e", real);
    }
  }
  return JsonString(text);
}

absl::Status ReadMessage(const YAML::Node& node, const std::string& path, Message& message);
absl::Status ReadComponent(std::string_view kind, const YAML::Node& node, const std::string& path,
                           Any& any);

// Sets a singular field, or appends to a repeated one.
absl::Status ReadValue(const YAML::Node& node, const std::string& path, Message& message,
                       const FieldDescriptor* field) {
  using R = google::protobuf::Reflection;
  const R& reflection = *message.GetReflection();
  if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
    Message& child = field->is_repeated() ? *reflection.AddMessage(&message, field)
                                          : *reflection.MutableMessage(&message, field);
    if (child.GetDescriptor() != Any::descriptor()) return ReadMessage(node, path, child);
    return ReadComponent(RuleOf(*field).kind(), node, path, static_cast<Any&>(child));
  }
  if (RuleOf(*field).pairs() && node.IsSequence()) {
    if (node.size() != 2) return ErrorAt(node, path, "expected a pair of values");
    FF_RETURN_IF_ERROR(ReadValue(node[0], path, message, field));
    return ReadValue(node[1], path, message, field);
  }
  if (!node.IsScalar()) return ErrorAt(node, path, "expected a single value");
  const std::string& text = node.Scalar();
  const auto store = [&]<typename T>(void (R::*set)(Message*, const FieldDescriptor*, T) const,
                                     void (R::*add)(Message*, const FieldDescriptor*, T) const,
                                     auto parse, const char* expected) {
    T value{};
    if (!parse(text, &value)) return ErrorAt(node, path, "'", text, "' is not ", expected);
    (reflection.*(field->is_repeated() ? add : set))(&message, field, value);
    return absl::OkStatus();
  };
  constexpr char kWhole[] = "a whole number in range";
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return store(&R::SetInt32, &R::AddInt32, ParseInteger<int32_t>, kWhole);
    case FieldDescriptor::CPPTYPE_INT64:
      return store(&R::SetInt64, &R::AddInt64, ParseInteger<int64_t>, kWhole);
    case FieldDescriptor::CPPTYPE_UINT32:
      return store(&R::SetUInt32, &R::AddUInt32, ParseInteger<uint32_t>, kWhole);
    case FieldDescriptor::CPPTYPE_UINT64:
      return store(&R::SetUInt64, &R::AddUInt64, ParseInteger<uint64_t>, kWhole);
    case FieldDescriptor::CPPTYPE_FLOAT:
      return store(&R::SetFloat, &R::AddFloat, absl::SimpleAtof, "a number");
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return store(&R::SetDouble, &R::AddDouble, absl::SimpleAtod, "a number");
    case FieldDescriptor::CPPTYPE_BOOL: {
      const auto parse = [&](const std::string& word, bool* value) {
        return absl::SimpleAtob(word, value) || YAML::convert<bool>::decode(node, *value);
      };
      return store(&R::SetBool, &R::AddBool, parse, "true or false");
    }
    case FieldDescriptor::CPPTYPE_ENUM: {
      std::vector<std::string> names;
      for (int i = 0; i < field->enum_type()->value_count(); ++i) {
        const auto* value = field->enum_type()->value(i);
        if (names.emplace_back(absl::AsciiStrToLower(value->name())) ==
            absl::AsciiStrToLower(text)) {
          (reflection.*(field->is_repeated() ? &R::AddEnum : &R::SetEnum))(&message, field, value);
          return absl::OkStatus();
        }
      }
      return ErrorAt(node, path, "unknown value '", text, "'", Suggest(text, names));
    }
    default:
      if (!RuleOf(*field).path() && !IsUtf8(text)) return ErrorAt(node, path, NotUtf8().message());
      if (field->is_repeated()) {
        reflection.AddString(&message, field, text);
      } else {
        reflection.SetString(&message, field, text);
      }
      return absl::OkStatus();
  }
}

absl::Status ReadField(const Entry& entry, const std::string& parent, Message& message) {
  const std::string key = absl::AsciiStrToLower(entry.key.Scalar());
  const FieldDescriptor* field = message.GetDescriptor()->FindFieldByLowercaseName(key);
  if (field == nullptr) {
    std::vector<std::string> names;
    for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
      names.emplace_back(message.GetDescriptor()->field(i)->name());
    }
    return ErrorAt(entry.key, parent, "unknown key '", entry.key.Scalar(), "'",
                   Suggest(key, names));
  }
  if (entry.value.IsNull()) return absl::OkStatus();
  message.GetReflection()->ClearField(&message, field);
  const std::string path = parent.empty() ? key : absl::StrCat(parent, ".", key);
  if (RuleOf(*field).has_map_into() && entry.value.IsMap())
    return ReadField({YAML::Node(RuleOf(*field).map_into()), entry.value}, parent, message);
  if (RuleOf(*field).pairs() && field->cpp_type() == FieldDescriptor::CPPTYPE_STRING &&
      entry.value.IsMap()) {
    FF_ASSIGN_OR_RETURN(const std::vector<Entry> pairs, EntriesOf(entry.value));
    for (const Entry& pair : pairs) {
      FF_RETURN_IF_ERROR(ReadValue(pair.key, path, message, field));
      FF_RETURN_IF_ERROR(ReadValue(pair.value, path, message, field));
    }
    return absl::OkStatus();
  }
  if (!field->is_repeated() || !entry.value.IsSequence()) {
    return ReadValue(entry.value, path, message, field);
  }
  int position = 0;
  for (const auto& item : entry.value) {
    FF_RETURN_IF_ERROR(ReadValue(item, absl::StrCat(path, "[", position++, "]"), message, field));
  }
  return absl::OkStatus();
}

absl::Status CheckRules(const YAML::Node& node, const std::string& path, Message& message) {
  const absl::Status status = ApplyRules(message);
  return status.ok() ? status : ErrorAt(node, path, status.message());
}

absl::Status ReadFields(const YAML::Node& node, const std::string& path, Message& message) {
  if (!node.IsMap()) return ErrorAt(node, path, "expected keys with values");
  FF_ASSIGN_OR_RETURN(const std::vector<Entry> entries, EntriesOf(node));
  for (const Entry& entry : entries) FF_RETURN_IF_ERROR(ReadField(entry, path, message));
  return absl::OkStatus();
}

absl::Status ReadMessage(const YAML::Node& node, const std::string& path, Message& message) {
  FF_RETURN_IF_ERROR(ReadFields(node, path, message));
  return CheckRules(node, path, message);
}

absl::Status ReadComponent(std::string_view kind, const YAML::Node& node, const std::string& path,
                           Any& any) {
  std::string name;
  std::vector<Entry> entries;
  if (node.IsScalar()) {
    name = node.Scalar();
  } else if (node.IsSequence() && kind == "transform") {
    name = "Compose";
    entries.push_back({YAML::Node("transforms"), node});
  } else if (node.IsMap()) {
    FF_ASSIGN_OR_RETURN(const std::vector<Entry> all, EntriesOf(node));
    for (const Entry& entry : all) {
      if (absl::AsciiStrToLower(entry.key.Scalar()) == "name") {
        name = entry.value.Scalar();
      } else {
        entries.push_back(entry);
      }
    }
  }
  if (name.empty()) return ErrorAt(node, path, "a ", kind, " needs a 'name'");
  absl::StatusOr<Registration> found = FindRegistration(kind, name);
  if (!found.ok() && kind == "collator")
    return ErrorAt(node, path, "it is a function, which can only be given from Python");
  if (!found.ok()) return ErrorAt(node, path, found.status().message());
  const Component component{*found, std::unique_ptr<Message>(found->prototype->New())};
  if (component.options->GetDescriptor() != FreeFormOptions::descriptor()) {
    FF_RETURN_IF_ERROR(ApplyOverrides(found->overrides, *component.options));
    for (const Entry& entry : entries)
      FF_RETURN_IF_ERROR(ReadField(entry, path, *component.options));
    FF_RETURN_IF_ERROR(CheckRules(node, path.empty() ? name : absl::StrCat(path, " (", name, ")"),
                                  *component.options));
  } else if (node.IsMap()) {
    FF_ASSIGN_OR_RETURN(const std::string json,
                        ToJson(node, /*word_booleans=*/false, /*without_name=*/true));
    static_cast<FreeFormOptions&>(*component.options).set_json(json);
  }
  Pack(component, any);
  return absl::OkStatus();
}

}  // namespace

absl::Status MessageFromYaml(std::string_view yaml, Message& message) {
  FF_ASSIGN_OR_RETURN(const YAML::Node node, Load(yaml));
  return WithoutOnlyLine(yaml, ReadMessage(node, "", message));
}

absl::Status ComponentFromYaml(std::string_view kind, std::string_view yaml, Any& any) {
  FF_ASSIGN_OR_RETURN(const YAML::Node node, Load(yaml));
  return WithoutOnlyLine(yaml, ReadComponent(kind, node, "", any));
}

absl::StatusOr<std::string> YamlToJson(std::string_view yaml) {
  FF_ASSIGN_OR_RETURN(const YAML::Node node, Load(yaml));
  return ToJson(node, /*word_booleans=*/true);
}

absl::Status ApplyOverrides(std::string_view yaml, Message& message) {
  if (yaml.empty()) return absl::OkStatus();
  FF_ASSIGN_OR_RETURN(const YAML::Node node, Load(yaml));
  return ReadFields(node, "", message);
}

}  // namespace framefeed::internal

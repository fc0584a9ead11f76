#include "framefeed/core/config/json_schema.h"

#include <algorithm>
#include <charconv>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "framefeed/core/config/option_rules.h"
#include "framefeed/core/text.h"

namespace framefeed {
namespace {

using ::google::protobuf::FieldDescriptor;
using Key = OptionsDescription::Key;

// The text of a JSON value.
using Json = std::string;

// A JSON object that is being put together.
class Object {
 public:
  Object() = default;
  Object(std::string_view key, std::string_view value) { Add(key, value); }

  Object& Add(std::string_view key, std::string_view value) {
    members_.push_back(absl::StrCat(JsonString(key), ": ", value));
    return *this;
  }

  Json json() const { return absl::StrCat("{", absl::StrJoin(members_, ", "), "}"); }
  Json lines() const { return absl::StrCat("{\n", absl::StrJoin(members_, ",\n"), "\n}"); }

 private:
  std::vector<std::string> members_;
};

Json Array(const std::vector<Json>& items) {
  return absl::StrCat("[", absl::StrJoin(items, ", "), "]");
}

Json Strings(std::vector<std::string> texts) {
  for (std::string& text : texts) text = JsonString(text);
  return Array(texts);
}

Json Number(double value) {
  char text[32];  // The shortest form that reads back as the same number.
  return Json(text, std::to_chars(text, std::end(text), value).ptr);
}

Object OfType(std::string_view type) { return Object("type", JsonString(type)); }

std::string IdOf(std::string_view kind) { return absl::StrReplaceAll(kind, {{" ", "_"}}); }

Json Reference(std::string_view id) {
  return Object("$ref", JsonString(absl::StrCat("#/definitions/", id))).json();
}

// Validators then report the fault of the form that was meant, which they cannot with anyOf.
Json IfType(std::string_view type, const Json& then, const Json& otherwise) {
  return Object("if", OfType(type).json()).Add("then", then).Add("else", otherwise).json();
}

// Keys and choices take any letter case, for which JSON Schema's patterns have no flag.
std::string InAnyCase(const std::vector<std::string>& words) {
  std::string pattern;
  for (const char letter : absl::StrJoin(words, "|")) {
    pattern += absl::ascii_islower(letter)
                   ? std::string{'[', absl::ascii_toupper(letter), letter, ']'}
                   : std::string(1, letter);
  }
  return absl::StrCat("^(", pattern, ")$");
}

Object WithKey(const std::string& key, const Json& schema) {
  return Object("patternProperties", Object(InAnyCase({key}), schema).json());
}

// The key is required unless it is there in another letter case.
Object Requiring(const std::string& key) {
  return Object("if", WithKey(key, "false").json())
      .Add("then", Object("required", Strings({key})).json());
}

Json DefaultOf(const Key& key) {
  std::vector<Json> items = key.default_items;
  if (!key.choices.empty()) std::ranges::transform(items, items.begin(), JsonString);
  return key.field->is_repeated() ? Array(items) : items[0];
}

// The parser takes the text of any single value, so a folder may be called 2017.
Json Text() { return Object("type", Strings({"string", "number"})).json(); }

Json MapOfTexts() { return Object("additionalProperties", Text()).json(); }

class SchemaWriter {
 public:
  absl::StatusOr<std::string> Write(const OptionsDescription& loader) {
    for (const std::string_view kind : kComponentKinds) FF_RETURN_IF_ERROR(DefineKind(kind));
    Define("config", loader, "");
    return Object("$schema", JsonString("http://json-schema.org/draft-07/schema#"))
               .Add("title", JsonString("framefeed config"))
               .Add("allOf", Array({Reference("config")}))
               .Add("definitions", definitions_.lines())
               .lines() +
           "\n";
  }

 private:
  // A component is a bare name, or a map whose name chooses the definition that applies.
  absl::Status DefineKind(std::string_view kind) {
    const std::vector<std::string> names = internal::RegisteredNames(kind);
    std::vector<std::string> bare_names;
    std::vector<Json> cases;
    for (const std::string& name : names) {
      FF_ASSIGN_OR_RETURN(const OptionsDescription options, DescribeComponent(name));
      if (std::ranges::none_of(options.keys, &Key::must_be_given)) bare_names.push_back(name);
      // A Python transform takes any keys.
      if (options.message == FreeFormOptions::descriptor()->full_name()) continue;
      const std::string id = absl::StrCat(IdOf(kind), ".", name);
      Define(id, options, name);
      cases.push_back(Object("if", WithKey("name", Object("const", JsonString(name)).json()).json())
                          .Add("then", Reference(id))
                          .json());
    }
    const Json any_name = Object("enum", Strings(names)).json();
    Object named = WithKey("name", any_name);
    if (!cases.empty()) named.Add("allOf", Array(cases));
    const Json map = Requiring("name")
                         .Add("else", named.json())
                         .Add("type", JsonString("object"))
                         .Add("properties", Object("name", any_name).json())
                         .json();
    const Json bare = bare_names.empty() ? map : Object("enum", Strings(bare_names)).json();
    Json schema = IfType("string", bare, map);
    if (kind == "transform")
      schema = IfType("array", Object("items", Reference(IdOf(kind))).json(), schema);
    definitions_.Add(IdOf(kind), schema);
    return absl::OkStatus();
  }

  // `name` is empty for a message that is no component.
  void Define(const std::string& id, const OptionsDescription& options, std::string_view name) {
    const Json help = JsonString(absl::StrJoin(options.comment, " "));
    Object properties;
    Object spellings;
    std::vector<Json> demands;
    if (!name.empty()) {
      properties.Add("name", Object("description", help).json());
      spellings.Add(InAnyCase({"name"}), "true");
    }
    for (const Key& key : options.keys) {
      const std::string key_id = absl::StrCat(id, ".", key.name);
      // Null leaves a key out.
      const Json value = ValueOf(key_id, key);
      definitions_.Add(key_id, key.must_be_given() ? value : IfType("null", "true", value));
      Object property("description", JsonString(absl::StrJoin(key.comment, " ")));
      if (!key.default_items.empty()) property.Add("default", DefaultOf(key));
      properties.Add(key.name, property.Add("allOf", Array({Reference(key_id)})).json());
      // The pattern leaves out the plain spelling, which would otherwise be checked twice at each
      // level of a nested config.
      spellings.Add(absl::StrCat("^(?!", key.name, "$)", InAnyCase({key.name}).substr(1)),
                    Reference(key_id));
      if (key.must_be_given()) demands.push_back(Requiring(key.name).json());
    }
    Object schema = OfType("object");
    schema.Add("description", help)
        .Add("properties", properties.json())
        .Add("patternProperties", spellings.json())
        .Add("additionalProperties", "false");
    if (!demands.empty()) schema.Add("allOf", Array(demands));
    definitions_.Add(id, schema.json());
  }

  Json ValueOf(const std::string& id, const Key& key) {
    const Rule& rule = internal::RuleOf(*key.field);
    Json item = ItemOf(id, key);
    if (!key.field->is_repeated()) return item;
    Object list = OfType("array");
    const Json pair = Object("items", item).Add("minItems", "2").Add("maxItems", "2").json();
    list.Add("items", rule.pairs() ? IfType("array", pair, item) : item);
    if (key.must_be_given()) list.Add("minItems", "1");
    if (!rule.lengths().empty() && !rule.pairs()) {
      // An empty list leaves a key out.
      std::vector<Json> lengths = {Object("maxItems", "0").json()};
      for (const int length : rule.lengths())
        lengths.push_back(
            Object("minItems", Number(length)).Add("maxItems", Number(length)).json());
      list.Add("anyOf", Array(lengths));
    }
    const Json value = TakesOneValue(key) ? IfType("array", list.json(), item) : list.json();
    return TakesMap(key) ? IfType("object", MapOfTexts(), value) : value;
  }

  // A single value, or one of a list.
  Json ItemOf(const std::string& id, const Key& key) {
    const Rule& rule = internal::RuleOf(*key.field);
    Object number = OfType("integer");
    switch (key.field->cpp_type()) {
      case FieldDescriptor::CPPTYPE_MESSAGE:
        // Any other kind is a Python object, which no file can hold.
        if (rule.has_kind())
          return std::ranges::count(kComponentKinds, rule.kind()) > 0 ? Reference(IdOf(rule.kind()))
                                                                      : "false";
        Define(id + ".map", DescribeNested(key), "");
        return Reference(id + ".map");
      case FieldDescriptor::CPPTYPE_ENUM:
        return Object("anyOf", Array({Object("enum", Strings(key.choices)).json(),
                                      OfType("string")
                                          .Add("pattern", JsonString(InAnyCase(key.choices)))
                                          .json()}))
            .json();
      case FieldDescriptor::CPPTYPE_STRING:
        return Text();
      case FieldDescriptor::CPPTYPE_BOOL:
        return OfType("boolean").json();
      case FieldDescriptor::CPPTYPE_FLOAT:
      case FieldDescriptor::CPPTYPE_DOUBLE:
        number = OfType("number");
        break;
      case FieldDescriptor::CPPTYPE_UINT32:
      case FieldDescriptor::CPPTYPE_UINT64:
        if (!rule.has_min()) number.Add("minimum", "0");
        break;
      default:
        break;
    }
    if (rule.has_min()) number.Add("minimum", Number(rule.min()));
    if (rule.has_above()) number.Add("exclusiveMinimum", Number(rule.above()));
    if (rule.has_max()) number.Add("maximum", Number(rule.max()));
    return number.json();
  }

  Object definitions_;
};

}  // namespace

absl::StatusOr<std::string> JsonSchema(const google::protobuf::Message& loader_defaults) {
  return SchemaWriter().Write(DescribeOptions(loader_defaults));
}

}  // namespace framefeed

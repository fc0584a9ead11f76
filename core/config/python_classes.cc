#include "framefeed/core/config/python_classes.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "framefeed/core/config/component_table.h"
#include "framefeed/core/config/option_rules.h"
#include "framefeed/core/text.h"

namespace framefeed {
namespace {

using ::google::protobuf::FieldDescriptor;
using Key = OptionsDescription::Key;

// A docstring's lines then fit in 100 columns, even within a nested class.
constexpr size_t kTextWidth = 84;

std::string Indented(std::string_view text) {
  std::vector<std::string> lines = absl::StrSplit(text, '\n');
  for (std::string& line : lines) {
    if (!line.empty()) line.insert(0, "    ");
  }
  return absl::StrJoin(lines, "\n");
}

// A docstring's text. Each line but the first starts with `hanging`.
std::string Wrapped(std::string_view text, std::string_view hanging = "") {
  const std::string escaped = absl::StrReplaceAll(text, {{"\\", "\\\\"}, {R"(""")", R"(\"\"\")"}});
  std::vector<std::string> lines;
  for (const std::string_view word : absl::StrSplit(escaped, ' ', absl::SkipEmpty())) {
    if (!lines.empty() && lines.back().size() + word.size() < kTextWidth) {
      absl::StrAppend(&lines.back(), " ", word);
    } else {
      lines.push_back(absl::StrCat(lines.empty() ? "" : hanging, word));
    }
  }
  return absl::StrJoin(lines, "\n");
}

std::string Docstring(std::string_view text) {
  const bool is_one_line = !absl::StrContains(text, '\n') && !text.ends_with('"');
  return absl::StrCat(R"(""")", text, is_one_line ? "" : "\n", R"(""")", "\n");
}

std::string HelpOf(const Key& key) { return absl::StrJoin(key.comment, " "); }

// "batch transform" becomes "BatchTransform".
std::string CamelCase(std::string_view words) {
  std::string name;
  for (const std::string_view word : absl::StrSplit(words, ' '))
    absl::StrAppend(&name, absl::AsciiStrToUpper(word.substr(0, 1)), word.substr(1));
  return name;
}

bool HoldsPlainMessage(const Key& key) {
  return key.field->message_type() != nullptr && !internal::RuleOf(*key.field).has_kind();
}

// Where an option is a number or a word, its field is text and its example has only numbers.
bool TakesNumbers(const Key& key) {
  return std::ranges::any_of(key.example, absl::ascii_isdigit) &&
         std::ranges::none_of(key.example, absl::ascii_isalpha);
}

// A list with columns may be a Python table instead of a file.
bool TakesTable(const Key& key) {
  return key.name == "list" && key.field->containing_type()->FindFieldByName("columns") != nullptr;
}

// The type of a single value, or of one in a list.
std::string ItemTypeOf(const Key& key) {
  const Rule& rule = internal::RuleOf(*key.field);
  switch (key.field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return rule.has_kind() ? CamelCase(rule.kind()) + "Like"
                             : std::string(key.field->message_type()->name());
    case FieldDescriptor::CPPTYPE_ENUM:
      return absl::StrCat("Literal[\"", absl::StrJoin(key.choices, "\", \""), "\"]");
    case FieldDescriptor::CPPTYPE_STRING:
      if (TakesTable(key)) return "str | PathLike[str] | TableLike";
      if (rule.path() || rule.may_be_path()) return "str | PathLike[str]";
      return TakesNumbers(key) ? "str | float" : "str";
    case FieldDescriptor::CPPTYPE_BOOL:
      return "bool";
    case FieldDescriptor::CPPTYPE_FLOAT:
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return "float";
    default:
      return "int";
  }
}

std::string TypeOf(const Key& key) {
  const std::string item = ItemTypeOf(key);
  const std::string list = absl::StrCat("Sequence[", item, "]");
  std::vector<std::string> forms;
  if (!key.field->is_repeated() || TakesOneValue(key)) forms.push_back(item);
  if (key.field->is_repeated()) forms.push_back(list);
  if (internal::RuleOf(*key.field).pairs()) forms.push_back(absl::StrCat("Sequence[", list, "]"));
  // A Mapping's type of keys must match exactly, so no union would take both numbers and texts.
  if (TakesMap(key)) forms.push_back(absl::StrCat("Mapping[Any, ", item, "]"));
  if (!key.required && key.default_items.empty()) forms.emplace_back("None");
  return absl::StrJoin(forms, " | ");
}

std::string DefaultOf(const Key& key) {
  std::vector<std::string> items = key.default_items;
  for (std::string& item : items) {
    if (!key.choices.empty()) item = JsonString(item);
    if (key.field->cpp_type() == FieldDescriptor::CPPTYPE_BOOL) item = CamelCase(item);
  }
  if (items.empty()) return "None";
  const bool is_single = items.size() == 1 && (!key.field->is_repeated() || TakesOneValue(key));
  return is_single ? items[0] : absl::StrCat("(", absl::StrJoin(items, ", "), ")");
}

// The leading keys that a template fills in may be given by position, as in Resize(224).
std::string ConstructorOf(const std::vector<Key>& keys) {
  if (keys.empty()) return "def __init__(self) -> None: ...\n";
  std::string parameters = "self,\n";
  bool by_position = true;
  bool follows_default = false;
  for (const Key& key : keys) {
    const bool fits = key.must_be_given() ? !follows_default : key.required || key.shown;
    if (by_position && !fits) {
      parameters += "*,\n";
      by_position = false;
    }
    follows_default = follows_default || !key.must_be_given();
    absl::StrAppend(&parameters, key.name, ": ", TypeOf(key),
                    key.must_be_given() ? "" : " = " + DefaultOf(key), ",\n");
  }
  return absl::StrCat("def __init__(\n", Indented(parameters), ") -> None: ...\n");
}

std::vector<std::string> NestedClassesOf(const OptionsDescription& options);

std::string ClassOf(std::string_view name, std::string_view base,
                    const OptionsDescription& options) {
  std::string help = Wrapped(absl::StrJoin(options.comment, " "));
  if (!options.keys.empty()) help += "\n\nArgs:";
  std::string attributes;
  for (const Key& key : options.keys) {
    absl::StrAppend(&help, "\n", Indented(Wrapped(key.name + ": " + HelpOf(key), "    ")));
    // The class is a Mapping, whose methods keep their names.
    if (key.name != "keys" && key.name != "items" && key.name != "values" && key.name != "get")
      absl::StrAppend(&attributes, key.name, ": ", TypeOf(key), "\n");
  }
  std::vector<std::string> parts = NestedClassesOf(options);
  parts.insert(parts.begin(), Docstring(help));
  if (!attributes.empty()) parts.push_back(std::move(attributes));
  parts.push_back(ConstructorOf(options.keys));
  return absl::StrCat("@_keeps_arguments\nclass ", name, "(", base, "):\n",
                      Indented(absl::StrJoin(parts, "\n")));
}

std::vector<std::string> NestedClassesOf(const OptionsDescription& options) {
  std::vector<std::string> classes;
  std::set<std::string> seen;
  for (const Key& key : options.keys) {
    if (HoldsPlainMessage(key) && seen.insert(ItemTypeOf(key)).second)
      classes.push_back(ClassOf(ItemTypeOf(key), "Options", DescribeNested(key)));
  }
  return classes;
}

// A module with its docstring, and with the imports that its definitions use.
std::string ModuleOf(std::string_view summary, const std::vector<std::string>& definitions) {
  const std::string body = absl::StrJoin(definitions, "\n\n");
  const std::set<std::string> words =
      absl::StrSplit(body, absl::ByAnyChar(" \n@()[],:"), absl::SkipEmpty());
  const auto line_of = [&](std::string_view source, std::vector<std::string> names) -> std::string {
    std::erase_if(names, [&](const std::string& name) { return !words.contains(name); });
    std::ranges::sort(names);
    if (names.empty()) return "";
    return absl::StrCat("from ", source, " import ", absl::StrJoin(names, ", "), "\n");
  };
  std::vector<std::string> own = {"CollatorLike", "Options", "TableLike", "_keeps_arguments"};
  for (const std::string_view kind : kComponentKinds)
    own.insert(own.end(), {CamelCase(kind) + "Like", CamelCase(kind) + "Options"});
  return absl::StrCat(
      "# `tools/bazel run //tools:generate` writes this file from the options messages. Do not "
      "edit.\n",
      Docstring(summary), "\nfrom __future__ import annotations\n\n",
      line_of("collections.abc", {"Mapping", "Sequence"}), line_of("os", {"PathLike"}),
      line_of("typing", {"Any", "Literal", "TypedDict"}), "\n", line_of("framefeed.options", own),
      "\n", body);
}

absl::StatusOr<std::string> ModuleOfKind(std::string_view kind) {
  std::string names;
  for (const std::string& name : internal::RegisteredNames(kind))
    absl::StrAppend(&names, JsonString(name), ",\n");
  std::vector<std::string> definitions = {absl::StrCat("__all__ = [\n", Indented(names), "]\n")};
  for (const auto& [library, of_library] : internal::NamesByLibrary(kind)) {
    for (const std::string& name : of_library) {
      FF_ASSIGN_OR_RETURN(OptionsDescription options, DescribeComponent(name));
      if (!library.empty())
        options.comment.push_back(absl::StrCat("This name exists for ", library, "'s configs."));
      definitions.push_back(ClassOf(name, CamelCase(kind) + "Options", options));
    }
  }
  return ModuleOf(absl::StrCat("The ", kind, "s of a config, as typed classes."), definitions);
}

// The torch loader has a `device` of its own, so that key is declared apart from the others.
std::string ModuleOfKeys(const OptionsDescription& loader) {
  std::string device;
  std::string others;
  std::string defaults;
  for (const Key& key : loader.keys) {
    const std::string fallback =
        key.default_items.empty() ? "" : absl::StrCat(" Default: ", DefaultOf(key), ".");
    absl::StrAppend(key.name == "device" ? &device : &others, key.name, ": ", TypeOf(key), "\n",
                    Docstring(Wrapped(HelpOf(key) + fallback)));
    absl::StrAppend(&defaults, JsonString(key.name), ": ", DefaultOf(key), ",\n");
  }
  std::vector<std::string> definitions = NestedClassesOf(loader);
  definitions.insert(definitions.begin(),
                     absl::StrCat("DEFAULTS = {\n", Indented(defaults), "}\n"));
  definitions.push_back("class KeysButDevice(TypedDict, total=False):\n" + Indented(others));
  definitions.push_back(
      "class ConfigKeys(KeysButDevice, total=False):\n" +
      Indented(absl::StrCat(Docstring("A config's keys, which Loader, Dataset and Config take."),
                            "\n", device)));
  return ModuleOf("A config's own keys, with their types.", definitions);
}

}  // namespace

absl::StatusOr<std::map<std::string, std::string>> PythonModules(
    const google::protobuf::Message& loader_defaults) {
  const std::string folder = "python/framefeed/";
  std::map<std::string, std::string> modules;
  modules[folder + "_config_keys.py"] = ModuleOfKeys(DescribeOptions(loader_defaults));
  for (const std::string_view kind : kComponentKinds) {
    const std::string path = absl::StrCat(folder, absl::StrReplaceAll(kind, {{" ", "_"}}), "s.py");
    FF_ASSIGN_OR_RETURN(modules[path], ModuleOfKind(kind));
  }
  return modules;
}

}  // namespace framefeed

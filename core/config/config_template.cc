#include "framefeed/core/config/config_template.h"

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "framefeed/core/config/registry.h"

namespace framefeed {
namespace {

std::string Template(const OptionsDescription& options, std::string_view name) {
  std::string yaml;
  for (const std::string& line : options.comment) absl::StrAppend(&yaml, "# ", line, "\n");
  if (!name.empty()) absl::StrAppend(&yaml, "name: ", name, "\n");
  for (const OptionsDescription::Key& key : options.keys) {
    for (const std::string& line : key.comment) absl::StrAppend(&yaml, "# ", line, "\n");
    if (key.means_more_if_given) {
      // A config that is copied from the template would otherwise lose the other defaults.
      absl::StrAppend(&yaml, "# ", key.name, ": ", key.default_value, "\n");
    } else if (!key.default_value.empty()) {
      absl::StrAppend(&yaml, key.name, ": ", key.default_value, "\n");
    } else if (key.required || key.shown) {
      absl::StrAppend(&yaml, key.name, ": ", key.example,
                      key.required ? "  # required\n" : "  # example\n");
    } else {
      absl::StrAppend(&yaml, "# ", key.name, ":", key.example.empty() ? "" : " ", key.example,
                      "\n");
    }
  }
  return yaml;
}

std::string Section(const OptionsDescription& options) {
  std::string text = absl::StrCat(absl::StrJoin(options.comment, " "), "\n");
  if (!options.keys.empty()) text += "\n| Key | Type | Default | Meaning |\n|---|---|---|---|\n";
  for (const OptionsDescription::Key& key : options.keys) {
    const std::string fallback = key.default_value.empty()
                                     ? (key.required ? "required" : "")
                                     : absl::StrCat("`", key.default_value, "`");
    absl::StrAppend(&text, "| `", key.name, "` | ", key.type, " | ", fallback, " | ",
                    absl::StrReplaceAll(absl::StrJoin(key.comment, " "), {{"|", "\\|"}}), " |\n");
  }
  return text;
}

std::string AliasSection(const OptionsDescription& alias, const std::string& main_name,
                         const OptionsDescription& main) {
  std::vector<std::string> changes;
  for (size_t i = 0; i < alias.keys.size(); ++i) {
    const OptionsDescription::Key& key = alias.keys[i];
    if (key.default_value != main.keys[i].default_value) {
      changes.push_back(absl::StrCat("`", key.name, ": ", key.default_value, "`"));
    }
  }
  return absl::StrCat("Another name for ", main_name, changes.empty() ? "" : ", with the defaults ",
                      absl::StrJoin(changes, ", "), ".\n");
}

}  // namespace

std::string ConfigTemplate(const google::protobuf::Message& defaults) {
  return Template(DescribeOptions(defaults), "");
}

absl::StatusOr<std::string> ComponentTemplate(std::string_view name) {
  FF_ASSIGN_OR_RETURN(const OptionsDescription options, DescribeComponent(name));
  return Template(options, name);
}

absl::StatusOr<std::string> ComponentSummary(std::string_view name) {
  FF_ASSIGN_OR_RETURN(const OptionsDescription options, DescribeComponent(name));
  const std::string comment = absl::StrJoin(options.comment, " ") + " ";
  return comment.substr(0, comment.find(". ") + 1);
}

absl::StatusOr<std::string> ReferencePage(const google::protobuf::Message& loader_defaults) {
  std::string page = absl::StrCat(
      "# Reference\n\nThis page is for looking up any key of a [config](configs.md). The loader's "
      "keys stand at the top of a config, and a\ncomponent's beside its `name`:\n\n"
      "```yaml\ndataset: {name: Images, root: photos}\ntransforms: [{name: CenterCrop, size: "
      "224}]\n"
      "batch_size: 32\n```\n\nThe page is generated from the options messages by\n"
      "`tools/bazel run //tools:generate`.\n\n## The loader\n\n",
      Section(DescribeOptions(loader_defaults)));
  for (const ComponentGroup& group : ComponentGroups()) {
    absl::StrAppend(&page, "\n## The ", group.title, "\n");
    for (const std::string& name : group.names) {
      FF_ASSIGN_OR_RETURN(const OptionsDescription options, DescribeComponent(name));
      // A message is called after the component's main name.
      const std::string main_name =
          absl::StrReplaceAll(options.message, {{"framefeed.", ""}, {"Options", ""}});
      const absl::StatusOr<OptionsDescription> main = DescribeComponent(main_name);
      absl::StrAppend(&page, "\n### ", name, "\n\n",
                      main.ok() && main_name != name ? AliasSection(options, main_name, *main)
                                                     : Section(options));
    }
  }
  return page;
}

}  // namespace framefeed

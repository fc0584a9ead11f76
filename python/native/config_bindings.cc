#include "framefeed/python/native/config_bindings.h"

#include <set>
#include <string>
#include <vector>

#include "absl/strings/strip.h"
#include "framefeed/core/config/json_schema.h"
#include "framefeed/core/config/option_rules.h"
#include "framefeed/core/text.h"
#include "framefeed/io/location.h"
#include "framefeed/io/write_file.h"
#include "framefeed/pipeline/config_file.h"
#include "framefeed/python/native/configs.h"
#include "framefeed/tools/command/pack/config_yaml.h"

namespace framefeed::python {
namespace {

// A config refers to a Python object by a name with a leading underscore, or by a list's URL.
absl::Status CheckItCanBeSaved(LoaderConfig config) {
  if (config.has_collate()) {
    return InvalidArgument(
        "a file cannot hold the function of collate; save the config without it, "
        "and give it as a keyword beside the file");
  }
  for (const std::string_view kind : kComponentKinds) {
    FF_ASSIGN_OR_RETURN(const std::set<std::string> names,
                        internal::ComponentNamesIn(config, kind));
    for (const std::string& name : names) {
      if (!name.starts_with('_')) continue;
      return InvalidArgument(
          "a file cannot hold the ", kind, " that is a Python object; ",
          kind == "transform" ? "give it a name with register_transform, or " : "",
          "save the config without it, and give it as a keyword beside the file");
    }
  }
  absl::Status status;
  FF_RETURN_IF_ERROR(internal::ResolvePaths(config, [&](const std::string& path) {
    if (SchemeOf(path) == "python") {
      status = InvalidArgument(
          "a file cannot hold the table that is a Python object; write that to a file of its own, "
          "and give its path");
    } else if (!internal::IsUtf8(path)) {
      status = InvalidArgument("YAML cannot hold the path ", path, ", which is not UTF-8");
    }
    return path;
  }));
  return status;
}

absl::Status Save(const LoaderConfig& config, const std::string& path) {
  FF_RETURN_IF_ERROR(CheckItCanBeSaved(config));
  const std::string folder = ParentPath(path);
  LoaderConfig movable = config;
  FF_RETURN_IF_ERROR(internal::ResolvePaths(movable, [&](const std::string& whole) {
    return std::string(absl::StripPrefix(whole, folder + "/"));
  }));
  FF_ASSIGN_OR_RETURN(std::string yaml, command::YamlOf(movable));
  // A relative path can mean something else, such as a class's name or the home folder.
  const absl::StatusOr<LoaderConfig> read = ParseLoaderConfig(yaml, folder);
  if (!read.ok() || read->SerializeAsString() != config.SerializeAsString()) {
    FF_ASSIGN_OR_RETURN(yaml, command::YamlOf(config));
  }
  return WriteFileAtomically(path, {yaml});
}

}  // namespace

void BindConfigs(nb::module_& module) {
  module.def("with_keys_of",
             [](const nb::bytes& own, const nb::bytes& others, const nb::list& keys) {
               LoaderConfig config = ConfigOf(own);
               LoaderConfig other = ConfigOf(others);
               std::vector<const google::protobuf::FieldDescriptor*> fields;
               for (const nb::handle key : keys) {
                 fields.push_back(LoaderConfig::descriptor()->FindFieldByName(FromText(key)));
                 if (fields.back() == nullptr)
                   Check(InvalidArgument("unknown key '", FromText(key), "'"));
               }
               LoaderConfig::GetReflection()->SwapFields(&config, &other, fields);
               const std::string bytes = config.SerializeAsString();
               return nb::bytes(bytes.data(), bytes.size());
             });
  module.def("config_yaml", [](const nb::bytes& bytes) {
    return ToText(Check(command::YamlOf(ConfigOf(bytes))));
  });
  module.def("save_config", [](const nb::bytes& bytes, nb::handle name) {
    Unlocked([config = ConfigOf(bytes), path = FromText(name)] { return Save(config, path); });
  });
  module.def("schema", [] { return ToText(Check(JsonSchema(LoaderConfig()))); });
}

}  // namespace framefeed::python

#include "framefeed/pipeline/config_file.h"

#include <cstdlib>

#include "framefeed/core/config/config.h"
#include "framefeed/core/config/option_rules.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/io/byte_source.h"
#include "framefeed/io/location.h"

namespace framefeed {

namespace {

// No shell has expanded the tilde, and a cache would otherwise make a folder of that name.
std::string Resolved(const std::string& path, const std::string& folder) {
  const char* const home = path.starts_with("~/") ? std::getenv("HOME") : nullptr;
  return home != nullptr ? home + path.substr(1) : JoinPath(folder, path);
}

absl::StatusOr<LoaderConfig> Parse(std::string_view text, ConfigSyntax syntax,
                                   const std::string& folder) {
  LoaderConfig config;
  FF_RETURN_IF_ERROR(ParseConfig(text, syntax, config));
  FF_RETURN_IF_ERROR(internal::ResolvePaths(
      config, [&](const std::string& path) { return Resolved(path, folder); }));
  return config;
}

}  // namespace

absl::StatusOr<LoaderConfig> ReadLoaderConfig(const std::string& path) try {
  FF_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, limits::kConfigBytes));
  return WithContext(Parse(text, SyntaxOfFile(WithoutQuery(path)), ParentPath(path)), path);
} catch (...) {
  return internal::StatusOfException();
}

absl::StatusOr<LoaderConfig> ParseLoaderConfig(std::string_view text,
                                               const std::string& folder) try {
  return Parse(text, ConfigSyntax::kYamlOrJson, folder);
} catch (...) {
  return internal::StatusOfException();
}

}  // namespace framefeed

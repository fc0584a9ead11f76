#include "framefeed/loader/config_file.h"

#include <filesystem>

#include "framefeed/core/config.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/location.h"
#include "framefeed/core/status.h"
#include "framefeed/io/byte_source.h"

namespace framefeed {

absl::StatusOr<LoaderConfig> ReadLoaderConfig(const std::string& path) {
  FF_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, limits::kConfigBytes));
  LoaderConfig config;
  FF_RETURN_IF_ERROR(WithContext(
      ParseConfig(text, SyntaxOfFile(WithoutQuery(path)), ParentPath(path), config), path));
  return config;
}

absl::StatusOr<LoaderConfig> ParseLoaderConfig(std::string_view text, const std::string& folder) {
  LoaderConfig config;
  FF_RETURN_IF_ERROR(ParseConfig(text, ConfigSyntax::kYamlOrJson, folder, config));
  return config;
}

}  // namespace framefeed

#pragma once

#include <string_view>
#include <vector>

#include "yaml-cpp/yaml.h"

namespace framefeed::internal {

// The documents that are not empty, with any kind of line ending. It throws YAML::Exception.
std::vector<YAML::Node> ParseYamlDocuments(std::string_view yaml);

}  // namespace framefeed::internal

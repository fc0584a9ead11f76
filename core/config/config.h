#pragma once

#include <filesystem>
#include <string_view>

#include "absl/status/status.h"
#include "google/protobuf/message.h"

namespace framefeed {

enum class ConfigSyntax { kYamlOrJson, kTextProto };

// Text proto for .textproto, .txtpb, .pbtxt and .prototxt; YAML or JSON for any other name.
ConfigSyntax SyntaxOfFile(const std::filesystem::path& path);

// Reads `text` into `config`. Its paths stay as they are written.
absl::Status ParseConfig(std::string_view text, ConfigSyntax syntax,
                         google::protobuf::Message& config);

}  // namespace framefeed

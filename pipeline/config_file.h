#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "framefeed/pipeline/loader_config.pb.h"

namespace framefeed {

// Reads YAML or JSON or, if the name ends in .textproto, .txtpb, .pbtxt or .prototxt, a text proto.
// Relative paths in it start at its folder.
absl::StatusOr<LoaderConfig> ReadLoaderConfig(const std::string& path);

// Reads YAML or JSON text. Relative paths in it start at `folder`.
absl::StatusOr<LoaderConfig> ParseLoaderConfig(std::string_view text,
                                               const std::string& folder = "");

}  // namespace framefeed

#pragma once

#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "framefeed/core/config/options_description.h"

namespace framefeed {

// The Python package's generated modules, by their paths in the repository: a typed class for each
// linked component, and the loader's keys. They build on python/framefeed/options.py.
absl::StatusOr<std::map<std::string, std::string>> PythonModules(
    const google::protobuf::Message& loader_defaults);

}  // namespace framefeed

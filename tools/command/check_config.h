#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "framefeed/pipeline/loader_config.pb.h"
#include "framefeed/tools/command/check_report.h"

namespace framefeed::command {

// Examines every sample of a config, which findings about it call `name`. It fails only where no
// file is to blame.
absl::StatusOr<CheckReport> CheckConfig(LoaderConfig config, const std::string& name);

}  // namespace framefeed::command

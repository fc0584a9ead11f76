#include <iostream>

#include "framefeed/core/config/config_template.h"
#include "framefeed/core/status.h"
#include "framefeed/pipeline/loader_config.pb.h"
#include "framefeed/tools/command/verbs.h"

namespace framefeed::command {

absl::Status Template(const std::string& name) {
  FF_ASSIGN_OR_RETURN(const std::string yaml,
                      name.empty() ? ConfigTemplate(LoaderConfig()) : ComponentTemplate(name));
  std::cout << yaml;
  return absl::OkStatus();
}

}  // namespace framefeed::command

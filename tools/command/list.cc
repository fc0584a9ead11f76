#include <iostream>

#include "absl/strings/str_format.h"
#include "framefeed/core/config/config_template.h"
#include "framefeed/core/status.h"
#include "framefeed/tools/command/verbs.h"

namespace framefeed::command {

absl::Status List() {
  for (const ComponentGroup& group : ComponentGroups()) {
    std::cout << group.title << ":\n";
    for (const std::string& name : group.names) {
      FF_ASSIGN_OR_RETURN(const std::string summary, ComponentSummary(name));
      std::cout << absl::StrFormat("  %-22s %s\n", name, summary);
    }
  }
  return absl::OkStatus();
}

}  // namespace framefeed::command

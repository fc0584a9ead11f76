#include <iostream>

#include "framefeed/core/config/json_schema.h"
#include "framefeed/core/status.h"
#include "framefeed/pipeline/loader_config.pb.h"
#include "framefeed/tools/command/verbs.h"

namespace framefeed::command {

absl::Status Schema() {
  FF_ASSIGN_OR_RETURN(const std::string schema, JsonSchema(LoaderConfig()));
  std::cout << schema;
  return absl::OkStatus();
}

}  // namespace framefeed::command

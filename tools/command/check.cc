#include <iostream>
#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/pipeline/config_file.h"
#include "framefeed/tools/command/check_config.h"
#include "framefeed/tools/command/verbs.h"

namespace framefeed::command {

absl::Status Check(const CheckArguments& arguments) {
  FF_ASSIGN_OR_RETURN(LoaderConfig config, ReadLoaderConfig(arguments.config));
  if (arguments.threads) config.set_threads(*arguments.threads);
  FF_ASSIGN_OR_RETURN(const CheckReport report, CheckConfig(std::move(config), arguments.config));
  std::cout << (arguments.json ? report.AsJson() : report.AsText());
  return report.errors() == 0 ? absl::OkStatus()
                              : DataLoss(arguments.config, ": the dataset has errors");
}

}  // namespace framefeed::command

#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "framefeed/core/config/config_template.h"
#include "framefeed/core/config/python_classes.h"
#include "framefeed/io/write_file.h"
#include "framefeed/pipeline/loader_config.pb.h"

namespace framefeed {
namespace {

absl::Status Generate(const std::filesystem::path& root) {
  FF_ASSIGN_OR_RETURN(auto files, PythonModules(LoaderConfig()));
  FF_ASSIGN_OR_RETURN(files["docs/reference.md"], ReferencePage(LoaderConfig()));
  for (const auto& [path, text] : files)
    FF_RETURN_IF_ERROR(WriteFileAtomically(root / path, {text}));
  return absl::OkStatus();
}

}  // namespace
}  // namespace framefeed

// Rewrites every file of the repository that is made from the options messages.
int main() {
  const char* const root = std::getenv("BUILD_WORKSPACE_DIRECTORY");
  const absl::Status status =
      root != nullptr ? framefeed::Generate(root)
                      : framefeed::InvalidArgument("run it as tools/bazel run //tools:generate");
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? 0 : 1;
}

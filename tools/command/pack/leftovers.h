#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/tools/command/pack/copier.h"
#include "framefeed/tools/command/pack/pack_plan.h"

namespace framefeed::command {

// What a packed folder holds beyond its plan.
struct Leftovers {
  // Deletes the files that pack wrote and whose origins are among `current`, as their sources have
  // only moved. Any other file of pack's may be the last copy, and goes only with `prune`. Folders
  // go if they hold no file.
  static absl::StatusOr<Leftovers> Sweep(const std::filesystem::path& folder, const PackPlan& plan,
                                         const Copier& copier, const std::set<std::string>& current,
                                         bool prune);

  int64_t deleted = 0;
  // An error for each that remains, and would give a dataset a sample or a class of its own.
  std::vector<absl::Status> differences;
};

// The files that pack wrote into the copier's folder and that are not among `listed`, sorted.
absl::StatusOr<std::vector<std::string>> UnlistedFiles(const Copier& copier,
                                                       const std::set<std::string>& listed);

absl::Status DeleteFiles(const std::filesystem::path& folder,
                         const std::vector<std::string>& names);

}  // namespace framefeed::command

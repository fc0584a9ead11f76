#pragma once

#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "framefeed/tools/command/pack/pack_plan.h"

namespace framefeed::command {

// Copies the files that are no videos into a packed folder. A copy cannot say that pack wrote it,
// so a hidden journal there records the size and checksum of each. Thread-safe.
class Copier {
 public:
  explicit Copier(std::filesystem::path folder);

  // Replaces only a copy that is still as pack wrote it. Gives the file's origin, which is the same
  // for files of the same content.
  absl::StatusOr<std::string> Copy(const PackPlan::File& file);

  // The origin of a file that is still as pack wrote it, or nothing for any other.
  std::optional<std::string> OriginOfCopy(const std::string& name) const;

 private:
  struct Entry {
    std::string edition;  // The source's.
    std::string origin;
  };

  absl::Status Record(const std::string& name, const Entry& entry);

  std::filesystem::path folder_;
  // The journal as it was at the start, by the files' names.
  std::multimap<std::string, Entry> entries_;
  std::mutex mutex_;
  std::ofstream journal_;
};

}  // namespace framefeed::command

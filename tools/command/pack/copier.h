#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "framefeed/tools/command/pack/pack_plan.h"
#include "framefeed/tools/command/pack/packed_file.h"

namespace framefeed::command {

// Puts the files that are no videos into a packed folder. Such a file cannot say that pack wrote
// it, so a hidden journal there records the size and checksum of each. Thread-safe.
class Copier {
 public:
  explicit Copier(std::filesystem::path folder);

  const std::filesystem::path& folder() const { return folder_; }

  // Replaces only a copy that is still as pack wrote it. Gives the file's origin, which is the same
  // for files of the same content.
  absl::StatusOr<std::string> Copy(const PackPlan::File& file);

  // The same for what `make` gives, which is not called if the file was made from this `edition`.
  // That has no spaces, and is empty if a change cannot be told.
  absl::StatusOr<Packed> Make(const std::string& name, const std::string& edition,
                              const std::function<absl::StatusOr<std::string>()>& make);
  // The same for a list or a config. The user's edits stay for as long as pack has nothing new.
  absl::Status WriteText(const std::string& name, const std::string& text);

  // The origin of a file that is still as pack wrote it, or nothing for any other.
  std::optional<std::string> OriginOfCopy(const std::string& name) const;

 private:
  struct Entry {
    std::string edition;  // The source's.
    std::string origin;
  };

  absl::Status Write(const std::string& name, const Entry& entry, const std::string& bytes);
  absl::Status Record(const std::string& name, const Entry& entry);

  std::filesystem::path folder_;
  // The journal as it was at the start, by the files' names.
  std::multimap<std::string, Entry> entries_;
  std::mutex mutex_;
  std::ofstream journal_;
};

}  // namespace framefeed::command

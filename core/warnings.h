#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"

// What opening a config has to say about it and its data. Anything that would give a wrong result
// goes through Refuse, and anything harmless through Warn.

namespace framefeed::internal {

struct Warning {
  enum class Kind { kLeftOut, kGuessed, kUnused, kAmbiguous, kBadAnnotation };
  enum class Shown {
    kAlways,
    kOnlyPrinted,    // It sums up cases that Dataset::Inspect reports one by one.
    kOnlyCollected,  // It is usual, and worth a word only in `framefeed check`.
  };

  Kind kind = Kind::kLeftOut;
  std::string path;  // Empty if it is about the config.
  std::string message;
  std::string remedy;
  Shown shown = Shown::kAlways;
  bool is_error = false;  // Refuse sets this.
};

// Prints it to stderr, unless this process has printed the same before.
void Warn(Warning warning);

// Returns `fault` as an InvalidArgument error. While a collector of errors exists on this thread,
// that collector takes the fault and the result is OK. The caller must then go on as best it can,
// so that `framefeed check` finds the other faults too.
absl::Status Refuse(Warning fault);

// Refuses input that can mean two things. `remedy` names the key that says which is meant.
absl::Status RefuseToGuess(std::string path, std::string message, std::string remedy);

// While one exists, it takes its thread's warnings, which are then not printed.
class WarningCollector {
 public:
  enum class Takes { kWarnings, kWarningsAndErrors };

  explicit WarningCollector(Takes takes = Takes::kWarnings);
  WarningCollector(const WarningCollector&) = delete;
  WarningCollector& operator=(const WarningCollector&) = delete;
  ~WarningCollector();

  const std::vector<Warning>& warnings() const { return warnings_; }

 private:
  friend void Warn(Warning warning);
  friend absl::Status Refuse(Warning fault);

  Takes takes_;
  // Warn and Refuse add to these through the thread's pointer, also if the collector is const.
  mutable std::vector<Warning> warnings_;
  const WarningCollector* outer_;
};

}  // namespace framefeed::internal

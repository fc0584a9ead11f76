#pragma once

#include <string>
#include <vector>

// Whatever is skipped, guessed or unused is said through here.

namespace framefeed::internal {

struct Warning {
  enum class Kind { kLeftOut, kGuessed, kUnused };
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
};

// Prints it to stderr, unless this process has printed the same before.
void Warn(Warning warning);

// While one exists, it takes its thread's warnings, which are then not printed.
class WarningCollector {
 public:
  WarningCollector();
  WarningCollector(const WarningCollector&) = delete;
  WarningCollector& operator=(const WarningCollector&) = delete;
  ~WarningCollector();

  const std::vector<Warning>& warnings() const { return warnings_; }

 private:
  std::vector<Warning> warnings_;
  std::vector<Warning>* outer_;
};

}  // namespace framefeed::internal

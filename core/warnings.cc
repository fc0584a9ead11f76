#include "framefeed/core/warnings.h"

#include <cstdio>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "framefeed/core/secrets.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/per_process.h"

namespace framefeed::internal {
namespace {

thread_local const WarningCollector* collector = nullptr;

std::string LineOf(const Warning& warning) {
  return absl::StrCat(warning.path, warning.path.empty() ? "" : ": ", warning.message,
                      warning.remedy.empty() ? "" : "; ", warning.remedy);
}

void RemoveSecrets(Warning& warning) {
  for (std::string* text : {&warning.path, &warning.message, &warning.remedy})
    *text = WithoutSecrets(*text);
}

}  // namespace

void Warn(Warning warning) {
  RemoveSecrets(warning);
  if (collector != nullptr && warning.shown != Warning::Shown::kOnlyPrinted)
    collector->warnings_.push_back(warning);
  if (collector != nullptr || warning.shown == Warning::Shown::kOnlyCollected) return;
  static const auto& printed = *new PerProcess<std::set<std::string>>;
  const std::string line = Printable(LineOf(warning));
  if (printed.Lock()->insert(line).second)
    std::fprintf(stderr, "framefeed: warning: %s\n", line.c_str());
}

absl::Status Refuse(Warning fault) {
  RemoveSecrets(fault);
  if (collector == nullptr || collector->takes_ == WarningCollector::Takes::kWarnings)
    return InvalidArgument(LineOf(fault));
  fault.is_error = true;
  collector->warnings_.push_back(std::move(fault));
  return absl::OkStatus();
}

absl::Status RefuseToGuess(std::string path, std::string message, std::string remedy) {
  return Refuse(
      {Warning::Kind::kAmbiguous, std::move(path), std::move(message), std::move(remedy)});
}

WarningCollector::WarningCollector(Takes takes)
    : takes_(takes), outer_(std::exchange(collector, this)) {}

WarningCollector::~WarningCollector() { collector = outer_; }

}  // namespace framefeed::internal

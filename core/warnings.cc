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

thread_local std::vector<Warning>* collected = nullptr;

}  // namespace

void Warn(Warning warning) {
  warning.path = WithoutSecrets(warning.path);
  warning.message = WithoutSecrets(warning.message);
  if (collected != nullptr && warning.shown != Warning::Shown::kOnlyPrinted)
    collected->push_back(warning);
  if (collected != nullptr || warning.shown == Warning::Shown::kOnlyCollected) return;
  static const auto& printed = *new PerProcess<std::set<std::string>>;
  const std::string line = Printable(absl::StrCat(warning.path, warning.path.empty() ? "" : ": ",
                                                  warning.message, "; ", warning.remedy));
  if (printed.Lock()->insert(line).second)
    std::fprintf(stderr, "framefeed: warning: %s\n", line.c_str());
}

WarningCollector::WarningCollector() : outer_(std::exchange(collected, &warnings_)) {}

WarningCollector::~WarningCollector() { collected = outer_; }

}  // namespace framefeed::internal

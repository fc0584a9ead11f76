#include "framefeed/io/environment.h"

#include <cstdlib>

#include "absl/strings/numbers.h"
#include "framefeed/core/status.h"

namespace framefeed::internal {

std::string TextFromEnvironment(std::initializer_list<const char*> variables, const char* usual) {
  for (const char* variable : variables) {
    if (const char* value = std::getenv(variable); value && *value) return value;
  }
  return usual;
}

absl::StatusOr<int64_t> NumberFromEnvironment(const char* variable, int64_t usual, int64_t least,
                                              int64_t most) {
  const char* const text = std::getenv(variable);
  int64_t number = usual;
  if (!text || !*text || (absl::SimpleAtoi(text, &number) && number >= least && number <= most))
    return number;
  return Unavailable(variable, " must be a whole number from ", least, " to ", most, ", not '",
                     text, "'");
}

}  // namespace framefeed::internal

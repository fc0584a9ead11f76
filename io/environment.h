#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

#include "absl/status/statusor.h"

namespace framefeed::internal {

// The first of the variables that is set and not empty, or else `usual`.
std::string TextFromEnvironment(std::initializer_list<const char*> variables,
                                const char* usual = "");

// A whole number, or `usual` if the variable is not set.
absl::StatusOr<int64_t> NumberFromEnvironment(const char* variable, int64_t usual, int64_t least,
                                              int64_t most);

}  // namespace framefeed::internal

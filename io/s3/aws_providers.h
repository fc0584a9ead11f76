#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"

namespace framefeed::internal {

struct AwsKeys {
  bool empty() const { return id.empty(); }
  bool operator==(const AwsKeys&) const = default;

  std::string id;
  std::string secret;
  std::string token;
  double expiry = 0;  // In seconds since 1970. 0 if they tell none.
};

// Asks the first of aws-c-auth's providers that is set up: a profile with its role or process, web
// identity, or the container. Its failure is kUnauthenticated. Without any, the keys are the
// instance's, or empty. It leaves no thread behind, so the process may fork.
absl::StatusOr<AwsKeys> AskAwsProviders();

}  // namespace framefeed::internal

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

// Asks aws-c-auth's providers in the order of its default chain: a profile with its role or
// process, web identity, the container and the instance. Empty if none has keys. It leaves no
// thread behind, so the process may fork.
absl::StatusOr<AwsKeys> AskAwsProviders();

}  // namespace framefeed::internal

#pragma once

#include <string>

#include "absl/status/statusor.h"

// huggingface_hub's variables and token file. They are read anew at each call, so a login or a
// renewed token takes effect in a running program.
namespace framefeed::internal {

// Without a slash at its end.
absl::StatusOr<std::string> HubEndpoint();

// It is empty if the user has none, and otherwise fit for a header. No error shows it.
absl::StatusOr<std::string> HubToken();

// Fails if a variable forbids requests to the hub.
absl::Status CheckHubIsOnline();

}  // namespace framefeed::internal

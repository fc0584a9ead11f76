#pragma once

#include <string>
#include <string_view>

// Every status passes through this when it is made, so that no caller can forget it.
namespace framefeed::internal {

// `text` without the passwords, signatures and tokens that its URLs may hold.
std::string WithoutSecrets(std::string_view text);

// From now on, what follows a '#' is a secret too in URLs that start with `prefix`, which ends in
// "://". Thread-safe.
void HideFragmentsOf(std::string prefix);

}  // namespace framefeed::internal

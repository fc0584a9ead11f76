#pragma once

#include <string>
#include <string_view>

// Every status passes through this when it is made, so that no caller can forget it.
namespace framefeed::internal {

// `text` without the passwords, signatures and tokens that its URLs may hold. A query there ends
// at a space, so JoinPath and OpenFile encode the spaces of a URL that has one.
std::string WithoutSecrets(std::string_view text);

// One whole path or URL without its login and its query, whatever characters those have.
std::string PathWithoutSecrets(std::string_view path);

// The length of the "user:password@" that starts `address`, which is what follows "://", or 0. It
// is the longest that the text can mean, as people leave a password's '/' and '?' unencoded.
size_t LengthOfLogin(std::string_view address, bool is_http);

// From now on, what follows a '#' is a secret too in URLs that start with `prefix`, which ends in
// "://". Thread-safe.
void HideFragmentsOf(std::string prefix);

}  // namespace framefeed::internal

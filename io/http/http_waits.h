#pragma once

#include <string>

#include "framefeed/io/http/http_transfer.h"

// Waiting for servers. Every wait can be interrupted.
namespace framefeed::internal {

inline constexpr int kLongestAskedWaitSeconds = 1800;

// Whether the same request may get a better answer later.
bool MayPass(const HttpResponse& response);

// By Retry-After on a failure, or by a RateLimit header which says that no request is left.
double SecondsAskedFor(const HttpResponse& response);

// Holds back all of this process's requests to a URL's server, as they draw on one allowance.
void PauseServer(const std::string& url, double seconds);
absl::Status AwaitServer(const std::string& url);

// Before another try. The waits double, and are spread so that ranks that failed together do not
// all come back together.
absl::Status BackOff(int attempt);

}  // namespace framefeed::internal

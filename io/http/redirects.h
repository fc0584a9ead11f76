#pragma once

#include <optional>

#include "framefeed/io/http/http_transfer.h"

// Follows redirects, and remembers where they led, so that an open object's bytes come straight
// from there until that address expires.
//
// A server may sign a request's Range into its redirect, which then serves no other range. So an
// address is kept only if no server that redirected saw the Range. Each server is expected to
// redirect as often as it last did, and the Range is left out of that many requests.
namespace framefeed::internal {

// One try at a request, whose answer may have any status but a redirect's.
absl::StatusOr<HttpResponse> TransferThroughRedirects(const HttpRequest& request,
                                                      int64_t timeout_seconds);

// The request, aimed at where its bytes are known to lie. Nothing if a redirect may answer it.
std::optional<HttpRequest> AimedAtItsBytes(const HttpRequest& request);

}  // namespace framefeed::internal

#pragma once

#include <optional>

#include "framefeed/io/http/http_transfer.h"

// Requests that are sent before their answers are needed. An answer waits in its socket, so it
// takes no thread. The range's ticket joins the two calls.
namespace framefeed::internal {

// Waits only if the server has asked for a pause.
absl::Status SendEarly(const HttpRequest& request);

// Nothing unless the request was sent early and has succeeded. Its keys or its address may have
// expired meanwhile, so only a new request can tell of a real failure.
absl::StatusOr<std::optional<HttpResponse>> TakeEarlyAnswer(const HttpRequest& request,
                                                            int64_t timeout_seconds);

}  // namespace framefeed::internal

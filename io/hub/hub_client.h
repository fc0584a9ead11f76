#pragma once

#include "framefeed/io/http/http_transfer.h"

namespace framefeed::internal {

// As HttpGet, for a URL at the hub's endpoint. It adds the user's token, and tells what to do about
// a refusal. Only a missing file or folder is kNotFound, since a wrong repository or revision
// would make every sample a bad one.
absl::StatusOr<HttpResponse> HubGet(HttpRequest request);

}  // namespace framefeed::internal

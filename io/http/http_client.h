#pragma once

#include <memory>
#include <optional>
#include <string>

#include "framefeed/io/file_system.h"
#include "framefeed/io/http/http_transfer.h"

namespace framefeed::internal {

// A GET that follows redirects and outlasts passing faults. Any status but a success is an error.
absl::StatusOr<HttpResponse> HttpGet(const HttpRequest& request);

// For http:// and https://. `retries` overrides FRAMEFEED_HTTP_RETRIES.
std::shared_ptr<const FileSystem> HttpFileSystem(std::optional<int> retries = {});

}  // namespace framefeed::internal

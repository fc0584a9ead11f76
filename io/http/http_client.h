#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "framefeed/io/file_system.h"
#include "framefeed/io/http/http_transfer.h"

namespace framefeed::internal {

// The error for an answer that is no success, as any server may mean it.
absl::Status Refusal(const HttpResponse& response);
using ExplainRefusal = std::function<absl::Status(const HttpResponse&)>;

// A GET that follows redirects and outlasts passing faults. Any status but a success is an error.
absl::StatusOr<HttpResponse> HttpGet(const HttpRequest& request,
                                     const ExplainRefusal& explain = Refusal);

// For http:// and https://. `retries` overrides FRAMEFEED_HTTP_RETRIES.
std::shared_ptr<const FileSystem> HttpFileSystem(std::optional<int> retries = {});

}  // namespace framefeed::internal

#pragma once

#include <functional>
#include <memory>
#include <string>

#include "framefeed/io/http/http_transfer.h"

namespace framefeed::internal {

using HttpGetter = std::function<absl::StatusOr<HttpResponse>(const HttpRequest&)>;

// The object that `request` leads to, read by ranges through `get`. Errors call it `name`.
absl::StatusOr<std::shared_ptr<const ByteSource>> OpenHttp(const std::string& name,
                                                           HttpRequest request, HttpGetter get,
                                                           const Resources& resources);

}  // namespace framefeed::internal

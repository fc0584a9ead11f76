#pragma once

#include <string>

#include "framefeed/io/http/http_transfer.h"

namespace framefeed::internal {

// Makes the requests to one bucket, with whatever keys there are at the moment.
struct S3Signer {
  // As HttpGet. Keys that are refused are renewed once.
  absl::StatusOr<HttpResponse> operator()(const HttpRequest& request) const;

  std::string bucket_url;
  std::string region;
};

}  // namespace framefeed::internal

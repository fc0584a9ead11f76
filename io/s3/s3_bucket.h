#pragma once

#include <memory>
#include <string>

#include "framefeed/io/http/http_transfer.h"
#include "framefeed/io/s3/aws_providers.h"
#include "framefeed/io/s3/s3_settings.h"

namespace framefeed::internal {

// Makes the requests to one bucket, in its own region and with whatever keys there are at the
// moment. Thread-safe.
class S3Bucket {
 public:
  static absl::StatusOr<S3Bucket> Named(std::string name);

  // `rest` is the encoded path and query within the bucket, and starts with a slash. The URL is
  // that of the configured region, so caches name an object alike before and after S3 has told
  // where it lies.
  HttpRequest RequestFor(std::string_view rest) const;

  // As HttpGet, for a request that RequestFor made. Keys that are refused are renewed once.
  absl::StatusOr<HttpResponse> Get(const HttpRequest& request) const;

 private:
  struct RegionAnswer;

  S3Bucket() = default;

  absl::StatusOr<HttpResponse> GetWith(const HttpRequest& request, const AwsKeys& keys) const;
  RegionAnswer GetIn(const std::string& region, HttpRequest request, const AwsKeys& keys) const;

  std::shared_ptr<const S3Settings> settings_;
  std::string name_;
  std::string url_;
};

}  // namespace framefeed::internal

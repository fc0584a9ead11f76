#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace framefeed::internal {

// Where and how requests to S3 are sent. Variables come before the profile, as in botocore.
struct S3Settings {
  enum class Addressing { kAuto, kPath, kVirtual };

  // They are read again when a variable or one of AWS's files has changed. Thread-safe.
  static absl::StatusOr<std::shared_ptr<const S3Settings>> Current();

  // Without a slash at its end.
  std::string UrlOfBucket(const std::string& bucket, const std::string& bucket_region) const;
  int64_t bytes() const { return 1; }

  std::string region;    // The one that is tried first.
  std::string endpoint;  // Empty for Amazon's own.
  Addressing addressing = Addressing::kAuto;
  bool requester_pays = false;
  std::string certificate_file;  // Empty unless the profile decides it.
};

}  // namespace framefeed::internal

#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"

struct aws_profile_collection;

namespace framefeed::internal {

// The chosen profile of AWS's config and credentials files, as aws-c-sdkutils reads them.
class AwsProfile {
 public:
  // Fails if a file cannot be parsed, or if a variable names a profile that neither file has. The
  // default profile may be absent, and then has no settings.
  static absl::StatusOr<AwsProfile> Load();

  const std::string& name() const { return name_; }
  // All profiles of both files, for aws-c-auth.
  aws_profile_collection* collection() const { return collection_.get(); }

  // These give an empty text for a setting that is absent.
  std::string Get(const char* key) const;
  // A setting that is indented below `s3 =`.
  std::string GetForS3(const char* key) const;
  // S3's endpoint in the profile's `services` section, or else the profile's own.
  absl::StatusOr<std::string> S3Endpoint() const;

 private:
  AwsProfile() = default;

  std::string name_;
  std::shared_ptr<aws_profile_collection> collection_;
};

// Texts that change whenever any AWS_ variable does, and whenever either file does.
std::string AwsVariables();
std::string VersionOfAwsFiles();

}  // namespace framefeed::internal

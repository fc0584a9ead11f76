#pragma once

#include "absl/status/statusor.h"
#include "framefeed/io/s3/aws_providers.h"

// The keys that requests to S3 are signed with. Thread-safe.
namespace framefeed::internal {

// Those of AWS_ACCESS_KEY_ID and its companions, which come before all others. They may be empty.
absl::StatusOr<AwsKeys> AwsKeysFromVariables();

// Those of AskAwsProviders, which is asked again before they expire, when an AWS_ variable has
// changed, and if they are the `refused` ones.
absl::StatusOr<AwsKeys> ProvidedAwsKeys(const AwsKeys* refused = nullptr);

}  // namespace framefeed::internal

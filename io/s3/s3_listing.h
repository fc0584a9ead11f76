#pragma once

#include <string>
#include <vector>

#include "framefeed/io/s3/s3_bucket.h"

namespace framefeed::internal {

// As FileSystem::List, by ListObjectsV2. `folder` is a key, or empty for the whole bucket.
absl::StatusOr<std::vector<std::string>> ListS3Folder(const S3Bucket& bucket,
                                                      const std::string& folder, bool recursive);

}  // namespace framefeed::internal

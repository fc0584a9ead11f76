#pragma once

#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "framefeed/io/byte_source.h"

namespace framefeed::internal {

// When a file's first frame is shown, in seconds on the file's clock: VideoFile::start_time without
// an index. Nothing if the file has no video that can be decoded.
absl::StatusOr<std::optional<double>> VideoStart(std::shared_ptr<const ByteSource> source);

}  // namespace framefeed::internal

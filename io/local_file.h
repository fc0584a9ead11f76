#pragma once

#include <memory>
#include <string>

#include "framefeed/io/source_interface.h"

namespace framefeed::internal {

// A cache needs only a file's identity and version, and should not pay for opening it.
enum class Opens { kAtOnce, kWhenRead };

// Fails for anything but a regular file on disk.
absl::StatusOr<std::shared_ptr<const ByteSource>> OpenLocalFile(const std::string& path,
                                                                Opens opens = Opens::kAtOnce);

}  // namespace framefeed::internal

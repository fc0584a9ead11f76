#pragma once

#include <memory>
#include <string>

#include "framefeed/io/source_interface.h"

namespace framefeed::internal {

// Fails for anything but a regular file on disk.
absl::StatusOr<std::shared_ptr<const ByteSource>> OpenLocalFile(const std::string& path);

}  // namespace framefeed::internal

#pragma once

#include <filesystem>
#include <initializer_list>
#include <string_view>

#include "absl/status/status.h"

namespace framefeed {

// Writes the parts, creating folders as needed. Readers and concurrent writers see the old file or
// a whole new one, never a mixture.
absl::Status WriteFileAtomically(const std::filesystem::path& path,
                                 std::initializer_list<std::string_view> parts);

}  // namespace framefeed

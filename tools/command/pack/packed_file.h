#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "absl/status/status.h"
#include "framefeed/io/byte_source.h"

// What packing a video and copying a file have in common.
namespace framefeed::command {

// Text without spaces that changes when the source does. Empty if a change cannot be told.
std::string EditionOf(const std::string& path, const ByteSource& source);

// Lets `write` make a hidden file, and renames that to `target` if it succeeds.
absl::Status WriteWhole(const std::filesystem::path& target,
                        const std::function<absl::Status(const std::filesystem::path&)>& write);

}  // namespace framefeed::command

#pragma once

#include <string>
#include <string_view>

namespace framefeed::test {

// A path in a folder that belongs to this process. Its parent folders exist.
std::string ScratchPath(std::string_view name);

// Writes a scratch file and returns its path.
std::string WriteScratch(std::string_view name, std::string_view content);

std::string Contents(const std::string& path);

// An integer from the environment, for runs longer than the usual ones.
int SettingOr(const char* variable, int usual);

}  // namespace framefeed::test

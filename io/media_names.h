#pragma once

#include <string_view>

// These tell a file's kind by its extension, in any letter case.
namespace framefeed {

bool IsImageName(std::string_view name);

namespace internal {

bool IsVideoName(std::string_view name);

}  // namespace internal
}  // namespace framefeed

#pragma once

#include <span>
#include <string>
#include <string_view>

namespace framefeed::internal {

// Warns of each kind of picture or video among files that a dataset of `taken` leaves out. `paths`
// start at `root`.
void WarnOfStrayMedia(const std::string& root, std::span<const std::string> paths,
                      std::string_view taken);

}  // namespace framefeed::internal

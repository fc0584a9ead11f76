#pragma once

#include <string>
#include <vector>

namespace framefeed::internal {

// The names that differ only in a split's word and in digits, as train and test do, or train2017
// and val2017. A lone name counts if it is no more than such a word. Empty if there are none.
std::vector<std::string> SplitsAmong(const std::vector<std::string>& names);

}  // namespace framefeed::internal

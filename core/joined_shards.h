#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace framefeed::internal {

// WebDataset joins several names of shards into one text with this.
inline constexpr std::string_view kShardSeparator = "::";

// Splits only after a name that ends in ".tar", a brace or a star, or after such a name's query.
// Two colons anywhere else are part of an IPv6 address or of a folder's name.
std::vector<std::string> SplitJoinedShards(std::string_view text);

}  // namespace framefeed::internal

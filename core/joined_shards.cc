#include "framefeed/core/joined_shards.h"

#include "absl/strings/match.h"

namespace framefeed::internal {
namespace {

bool NamesShards(std::string_view name) {
  const auto ends_well = [](std::string_view text) {
    return absl::EndsWithIgnoreCase(text, ".tar") || text.ends_with('}') || text.ends_with('*');
  };
  return ends_well(name) ||
         (absl::StrContains(name, "://") && ends_well(name.substr(0, name.find('?'))));
}

}  // namespace

std::vector<std::string> SplitJoinedShards(std::string_view text) {
  std::vector<std::string> names;
  for (size_t at = text.find(kShardSeparator); at != text.npos;
       at = text.find(kShardSeparator, at)) {
    if (NamesShards(text.substr(0, at))) {
      names.emplace_back(text.substr(0, at));
      text.remove_prefix(at + kShardSeparator.size());
      at = 0;
    } else {
      at += kShardSeparator.size();
    }
  }
  // An empty name would stand for the whole folder of the config.
  if (names.empty() || !text.empty()) names.emplace_back(text);
  return names;
}

}  // namespace framefeed::internal

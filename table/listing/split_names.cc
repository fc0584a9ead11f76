#include "framefeed/table/listing/split_names.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace framefeed::internal {

std::vector<std::string> SplitsAmong(const std::vector<std::string>& names) {
  constexpr std::string_view kSplitWords[] = {"train",   "training",   "trainval",  "val",
                                              "valid",   "validation", "dev",       "test",
                                              "testing", "eval",       "evaluation"};
  // From a name's other words, and then its split's word, to the first such name.
  std::map<std::string, std::map<std::string, std::string>> families;
  for (const std::string& name : names) {
    const std::string lower = absl::AsciiStrToLower(name);
    std::vector<std::string> words =
        absl::StrSplit(lower, absl::ByAnyChar("-_./ 0123456789"), absl::SkipEmpty());
    const auto word = std::ranges::find_first_of(words, kSplitWords);
    if (word == words.end()) continue;
    const std::string split = std::move(*word);
    words.erase(word);
    families[absl::StrJoin(words, " ")].emplace(split, name);
  }
  std::vector<std::string> splits;
  for (const auto& [other_words, family] : families) {
    if (family.size() == 1 && (names.size() > 1 || !other_words.empty())) continue;
    for (const auto& [word, name] : family) splits.push_back(name);
  }
  return splits;
}

}  // namespace framefeed::internal

#include "framefeed/pipeline/sharing.h"

#include <map>
#include <numeric>

namespace framefeed::internal {

std::set<FrameGroup> FrameGroupsOf(const Sample& sample) {
  std::set<FrameGroup> groups;
  for (const auto& [key, value] : sample.fields) {
    if (const auto* picture = std::get_if<Picture>(&value)) groups.merge(FrameGroupsOf(*picture));
  }
  return groups;
}

std::vector<std::vector<int64_t>> SetsThatShare(std::span<const std::set<FrameGroup>> needs) {
  // Each number points towards the least one of its set.
  std::vector<int64_t> leaders(needs.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader_of = [&](int64_t number) {
    while (leaders[number] != number) number = leaders[number];
    return number;
  };
  std::map<FrameGroup, int64_t> first_to_need;
  for (int64_t number = 0; number < std::ssize(needs); ++number) {
    for (const FrameGroup& group : needs[number]) {
      const int64_t theirs = leader_of(first_to_need.try_emplace(group, number).first->second);
      const int64_t own = leader_of(number);
      leaders[std::max(own, theirs)] = std::min(own, theirs);
    }
  }
  std::vector<std::vector<int64_t>> sets(needs.size());
  for (int64_t number = 0; number < std::ssize(needs); ++number)
    sets[leader_of(number)].push_back(number);
  std::erase_if(sets, [](const std::vector<int64_t>& set) { return set.empty(); });
  return sets;
}

}  // namespace framefeed::internal

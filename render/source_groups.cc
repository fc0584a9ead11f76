#include "framefeed/render/source_groups.h"

#include <map>
#include <utility>

#include "framefeed/render/native_source.h"

namespace framefeed::internal {

std::string IdentityOf(const PixelSource& source) {
  const auto* const native = dynamic_cast<const NativeSource*>(&source);
  return native ? native->identity() : absl::StrCat("at ", absl::Hex(&source));
}

void SourceGroups::Add(const PixelSource& source, const FrameTarget& target) {
  if (runs_.empty() || runs_.back().source != &source) runs_.push_back({&source});
  runs_.back().targets.push_back(target);
}

std::vector<SourceGroups::Group> SourceGroups::Merge() && {
  if (runs_.size() < 2) return std::move(runs_);
  std::vector<Group> groups;
  std::map<std::string, size_t> places;
  for (const Group& run : runs_) {
    const auto [place, is_new] = places.emplace(IdentityOf(*run.source), groups.size());
    if (is_new) groups.push_back({run.source});
    std::vector<FrameTarget>& targets = groups[place->second].targets;
    targets.insert(targets.end(), run.targets.begin(), run.targets.end());
  }
  return groups;
}

}  // namespace framefeed::internal

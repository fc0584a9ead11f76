#pragma once

#include <string>
#include <vector>

#include "framefeed/core/data/pixel_source.h"

namespace framefeed::internal {

// NativeSource::identity, or for any other source its address.
std::string IdentityOf(const PixelSource& source);

// Targets by source, where sources of one identity count as one. The sources must outlive it.
class SourceGroups {
 public:
  struct Group {
    const PixelSource* source;
    std::vector<FrameTarget> targets;
  };

  void Add(const PixelSource& source, const FrameTarget& target);

  // In the order of their first targets.
  std::vector<Group> Merge() &&;

 private:
  std::vector<Group> runs_;  // Of targets that came in a row.
};

}  // namespace framefeed::internal

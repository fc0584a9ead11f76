#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "framefeed/core/data/picture.h"

namespace framefeed::internal {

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

// Renders any number of targets on the CPU, and asks each source once for all of its own. The
// deepest sources are asked first, so a source has every target that depends on it by its turn.
// What is added must outlive the pass.
class RenderPass {
 public:
  void Add(const PixelSource& source, const FrameTarget& target);
  // Requires room for the picture's shape and type. `cache` serves views that have none.
  void Add(const Picture& picture, std::byte* output, KeepFrames keep = KeepFrames::kNo,
           FrameCache* cache = nullptr);

  // Call it once.
  absl::Status Run();

  // Keeps what a source with inputs needs until its frames have arrived.
  void Hold(std::shared_ptr<void> state) { held_.push_back(std::move(state)); }
  // Only one source of each depth is at work at a time, so those of one depth share their memory.
  // The tensor is empty until the first of them sets it.
  Tensor& SharedMemory(int depth, int number, DType dtype, const Shape& shape) {
    return shared_memory_[{depth, number, dtype, shape}];
  }

 private:
  std::vector<SourceGroups> by_depth_;
  std::vector<std::shared_ptr<void>> held_;
  std::map<std::tuple<int, int, DType, Shape>, Tensor> shared_memory_;
};

}  // namespace framefeed::internal

#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "framefeed/kernels/level_planes.h"
#include "framefeed/kernels/level_table.h"

namespace framefeed::internal {

class WorkFrame;

// A step on one frame of levels, which keeps its size.
struct FrameOperation {
  std::function<void(WorkFrame&)> run;
  // The pixels that it reads to make `wanted`. If this is empty, it reads just those.
  std::function<Rect(const Rect& wanted, Size size)> reads = {};
};

using FrameOperations = std::vector<FrameOperation>;

// What must be right before each operation, and last of all `wanted` itself.
std::vector<Rect> RegionsFor(const FrameOperations& operations, const Rect& wanted, Size size);

// A frame on its way through operations.
class WorkFrame {
 public:
  // Returns whichever of the two frames holds the result. They must have one shape.
  static kernels::LevelPlanes Run(const FrameOperations& operations, std::span<const Rect> regions,
                                  kernels::LevelPlanes pixels, kernels::LevelPlanes spare);

  int channels() const { return pixels_.channels; }
  // The part that the present operation must get right.
  const Rect& wanted() const { return wanted_; }

  // Tables that follow each other are joined, and so cost one pass.
  void Map(int channel, const kernels::LevelTable& table);
  // For reading, or for changing in place.
  const kernels::LevelPlanes& Pixels();
  // For a kernel that cannot work in place: the present pixels, and where the new ones must go.
  std::pair<kernels::LevelPlanes, kernels::LevelPlanes> Turn();

 private:
  kernels::LevelPlanes pixels_;
  kernels::LevelPlanes spare_;
  Rect read_;
  Rect wanted_;
  std::array<std::optional<kernels::LevelTable>, 3> pending_;
};

}  // namespace framefeed::internal

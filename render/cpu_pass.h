#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "framefeed/core/data/picture.h"
#include "framefeed/kernels/renderer.h"
#include "framefeed/render/source_groups.h"
#include "framefeed/render/stage.h"

namespace framefeed::internal {

// Renders any number of targets on the CPU, with one call to each source. A frame goes through its
// stages as it leaves the decoder. What is added must outlive the pass.
class CpuPass {
 public:
  void Add(const PixelSource& source, const FrameTarget& target);
  // Requires room for the picture's shape and type.
  void Add(const Picture& picture, std::byte* output);

  // Call it once.
  absl::Status Run();

 private:
  // What the pass wants of a StagedView.
  struct StagePlan {
    const StagedView* stage;
    std::map<int64_t, int64_t> stopover_of_frame;
    std::vector<PixelRecipe> input_recipes;
    std::vector<Rect> regions;  // Of its operations.
    std::map<const PixelRecipe*, kernels::Renderer> renderers;
  };

  // One frame of a StagedView. The target that fills it has -1 - its number as its position.
  struct Stopover {
    StagePlan* plan;
    int64_t frame;
    std::vector<FrameTarget> onward;
    Tensor pixels;
  };

  // Adds the targets that fill a stage's stopovers, once all that depend on those are known.
  void PlanInputs(StagePlan& plan);
  absl::Status RunSource(SourceGroups::Group& group);
  // Finds memory for a target that fills a stopover. It is shared if they are filled `in_turn`.
  absl::Status Place(FrameTarget& target, bool in_turn);
  // If the target has filled a stopover, renders what depends on that.
  absl::Status CarryOn(const FrameTarget& filled);
  // Does a stage's work on a frame, and returns where the result lies.
  absl::StatusOr<const std::byte*> WorkOn(const Stopover& stopover);
  // Only one stage of each depth is at work at a time, so those of one shape can share memory.
  absl::StatusOr<Tensor> SharedMemory(int depth, DType dtype, const Shape& shape);

  SourceGroups sources_;
  std::map<const StagedView*, StagePlan> plans_;
  std::vector<std::vector<StagePlan*>> plans_by_depth_;
  std::vector<Stopover> stopovers_;
  std::map<std::tuple<int, DType, Shape>, Tensor> shared_memory_;
};

// As Picture::Render, but views with different stages share a decode too.
absl::StatusOr<Tensor> RenderOnCpu(const Picture& picture, const BufferPool* pool = nullptr);

}  // namespace framefeed::internal

#pragma once

#include <map>
#include <utility>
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
  // One frame of a StagedView. The target that fills it has -1 - its number as its position.
  struct Stopover {
    const StagedView* stage;
    int64_t frame;
    std::vector<FrameTarget> onward;
    Tensor pixels;
  };

  absl::Status RunSource(SourceGroups::Group& group);
  // Finds memory for a target that fills a stopover. With `in_turn`, a stage's frames share it.
  absl::Status Place(FrameTarget& target, bool in_turn);
  // If the target has filled a stopover, renders what depends on that.
  absl::Status CarryOn(const FrameTarget& filled);

  SourceGroups sources_;
  std::vector<Stopover> stopovers_;
  std::map<std::pair<const StagedView*, int64_t>, int64_t> stopover_numbers_;
  std::map<const StagedView*, Tensor> shared_memory_;
  std::map<std::pair<const StagedView*, const PixelRecipe*>, kernels::Renderer> renderers_;
};

// As Picture::Render, but views with different stages share a decode too.
absl::StatusOr<Tensor> RenderOnCpu(const Picture& picture, const BufferPool* pool = nullptr);

}  // namespace framefeed::internal

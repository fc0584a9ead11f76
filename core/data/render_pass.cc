#include "framefeed/core/data/render_pass.h"

#include <string>

#include "framefeed/core/data/frame_cache.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/work_meter.h"

namespace framefeed::internal {

void SourceGroups::Add(const PixelSource& source, const FrameTarget& target) {
  if (runs_.empty() || runs_.back().source != &source) runs_.push_back({&source});
  runs_.back().targets.push_back(target);
}

std::vector<SourceGroups::Group> SourceGroups::Merge() && {
  if (runs_.size() < 2) return std::move(runs_);
  std::vector<Group> groups;
  std::map<std::string, size_t> places;
  for (const Group& run : runs_) {
    const auto [place, is_new] = places.emplace(run.source->identity(), groups.size());
    if (is_new) groups.push_back({run.source});
    std::vector<FrameTarget>& targets = groups[place->second].targets;
    targets.insert(targets.end(), run.targets.begin(), run.targets.end());
  }
  return groups;
}

void RenderPass::Add(const PixelSource& source, const FrameTarget& target) {
  if (std::ssize(by_depth_) <= source.depth()) by_depth_.resize(source.depth() + 1);
  by_depth_[source.depth()].Add(source, target);
}

void RenderPass::Add(const Picture& picture, std::byte* output, KeepFrames keep,
                     FrameCache* cache) {
  const PictureForm form = picture.form();
  for (int64_t position = 0; const View& view : picture.internal_views()) {
    FrameTarget target = {.recipe = &view.recipe,
                          .cache = view.cache ? view.cache.get() : cache,
                          .keeps_frame = keep == KeepFrames::kYes};
    // Sources then do not spend time on looking for their frames.
    if (target.cache != nullptr && !target.keeps_frame && target.cache->empty())
      target.cache = nullptr;
    for (const int64_t frame : view.frames) {
      target.frame = frame;
      target.buffer = form.BufferOf(position++, output, picture.dtype());
      Add(*view.source, target);
    }
  }
}

absl::Status RenderPass::Run() {
  return Guarded([&]() -> absl::Status {
    const WorkScope decoding(Work::kDecoding);
    for (int64_t depth = std::ssize(by_depth_) - 1; depth >= 0; --depth) {
      for (const auto& [source, targets] : std::move(by_depth_[depth]).Merge())
        FF_RETURN_IF_ERROR(source->Decode(targets, *this));
    }
    return absl::OkStatus();
  });
}

}  // namespace framefeed::internal

#pragma once

#include <set>
#include <span>
#include <string>
#include <utility>

#include "framefeed/core/data/picture.h"
#include "framefeed/kernels/gpu/gpu_render.h"

namespace framefeed::internal {

// One picture of a render step, and where it goes.
struct RenderJob {
  const Picture* picture = nullptr;
  // Either memory on the CPU, or a handle that is set to its frames on a GPU, for RenderStaged.
  std::byte* output = nullptr;
  StagedPicture* staged = nullptr;
};

// Whether a GPU's kernel can write the picture. Any other is rendered on the CPU, and then copied.
bool CanBeStaged(const Picture& picture);

// Passes over each source once for all the jobs. A picture's pixels do not depend on the others.
absl::Status Render(std::span<const RenderJob> jobs, const GpuChoice& gpu);

// The same for one picture, into a new tensor. If it is float32, the result has `float_type`.
absl::StatusOr<Tensor> Render(const Picture& picture, Device device,
                              DType float_type = DType::kFloat32, const BufferPool* pool = nullptr);

// Makes a float32 picture render as `float_type` on the CPU. No edit may follow.
void SetFloatType(Picture& picture, DType float_type);

// A source's identity, and a group of its frames.
using FrameGroup = std::pair<std::string, int64_t>;

// What must be decoded for a picture. Pictures gain from one step only if these overlap.
std::set<FrameGroup> FrameGroupsOf(const Picture& picture);

}  // namespace framefeed::internal

#include "framefeed/decode/frame_source.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "framefeed/core/limits.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/status.h"
#include "framefeed/kernels/gpu/gpu_render.h"

namespace framefeed {
namespace {
// A time that rounding left this far short of a frame's start still means that frame.
constexpr double kTimeSlack = 1e-6;
}  // namespace

absl::StatusOr<int64_t> FrameSource::Resolve(int64_t index, bool from_end) const {
  if (index < (from_end ? -size() : 0) || index >= size()) {
    return OutOfRange(name(), ": there is no frame ", index, " among its ", size());
  }
  return index < 0 ? index + size() : index;
}

absl::StatusOr<Picture> FrameSource::Defer(std::span<const int64_t> indices, int clips) const {
  if (clips < 1 || indices.size() % clips != 0) {
    return InvalidArgument(indices.size(), " frames do not make ", clips, " equal clips");
  }
  if (std::ssize(indices) > limits::kRequestFrames) {
    return LimitExceeded(name(), ": a request may have at most ", limits::kRequestFrames,
                         " frames");
  }
  std::vector<int64_t> frames;
  for (const int64_t index : indices) {
    FF_ASSIGN_OR_RETURN(frames.emplace_back(), Resolve(index));
  }
  return ClipOf(std::move(frames), clips);
}

absl::StatusOr<Tensor> FrameSource::GetBatch(std::span<const int64_t> indices) {
  FF_ASSIGN_OR_RETURN(const Picture picture, Defer(indices));
  return Render(picture);
}

absl::StatusOr<Tensor> FrameSource::Render(const Picture& picture, const BufferPool* pool) const {
  FF_REQUIRE(ElementSize(dtype_) != 2 || picture.dtype() == DType::kFloat32);
  return internal::RenderOn(device_, picture, dtype_, pool);
}

absl::StatusOr<Tensor> FrameSource::Get(int64_t index) {
  FF_ASSIGN_OR_RETURN(const Tensor frames, GetBatch({&index, 1}));
  return frames.Row(0);
}

absl::StatusOr<int64_t> FrameSource::IndexAt(double seconds) const {
  if (!(seconds >= 0 && seconds < duration())) {
    return OutOfRange(name(), ": ", seconds, " s is outside its ", duration(), " s");
  }
  int64_t shown = 0;
  for (int64_t later = size(); later - shown > 1;) {
    const int64_t middle = (shown + later) / 2;
    (Timestamp(middle)->start <= seconds + kTimeSlack ? shown : later) = middle;
  }
  return shown;
}

absl::StatusOr<std::vector<Tensor>> FrameSource::GetClips(
    std::span<const std::vector<int64_t>> clips) {
  std::vector<int64_t> all;
  for (const std::vector<int64_t>& clip : clips) all.insert(all.end(), clip.begin(), clip.end());
  FF_ASSIGN_OR_RETURN(const Tensor frames, GetBatch(all));
  std::vector<Tensor> result;
  int64_t first = 0;
  for (const std::vector<int64_t>& clip : clips) {
    result.push_back(frames.Rows(first, std::ssize(clip)));
    first += std::ssize(clip);
  }
  return result;
}

absl::StatusOr<std::vector<int64_t>> FrameSource::IndicesAtRate(double fps, double start,
                                                                std::optional<double> end) const {
  if (!(fps > 0) || !std::isfinite(fps)) return InvalidArgument("fps must be positive");
  FF_RETURN_IF_ERROR(IndexAt(start).status());
  const double stop = std::min(duration(), end.value_or(duration())) - kTimeSlack;
  if ((stop - start) * fps > limits::kRequestFrames) {
    return LimitExceeded(name(), ": a request may have at most ", limits::kRequestFrames,
                         " frames");
  }
  std::vector<int64_t> indices;
  for (double time = start; time < stop; time = start + static_cast<double>(indices.size()) / fps) {
    indices.push_back(*IndexAt(time));
  }
  return indices;
}

}  // namespace framefeed

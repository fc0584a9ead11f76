#include "framefeed/decode/frame_source.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "framefeed/core/limits.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/status.h"
#include "framefeed/render/render.h"

namespace framefeed {
namespace {
// What arithmetic with doubles may cost a time.
constexpr double kTimeSlack = 1e-6;
}  // namespace

absl::StatusOr<int64_t> FrameSource::Resolve(int64_t index, bool from_end) const {
  if (index < (from_end ? -size() : 0) || index >= size()) {
    return OutOfRange(name(), ": there is no frame ", index, " among its ", size());
  }
  return index < 0 ? index + size() : index;
}

absl::StatusOr<std::vector<int64_t>> FrameSource::ResolveAll(
    std::span<const int64_t> indices) const {
  if (std::ssize(indices) > limits::kRequestFrames) {
    return LimitExceeded(name(), ": a request may have at most ", limits::kRequestFrames,
                         " frames");
  }
  std::vector<int64_t> frames;
  for (const int64_t index : indices) {
    FF_ASSIGN_OR_RETURN(frames.emplace_back(), Resolve(index));
  }
  return frames;
}

absl::StatusOr<Picture> FrameSource::Defer(std::span<const int64_t> indices, int clips) const try {
  if (clips < 1 || indices.size() % clips != 0) {
    return InvalidArgument(indices.size(), " frames do not make ", clips, " equal clips");
  }
  FF_ASSIGN_OR_RETURN(std::vector<int64_t> frames, ResolveAll(indices));
  return ClipOf(std::move(frames), clips);
} catch (...) {
  return internal::StatusOfException();
}

absl::StatusOr<Tensor> FrameSource::GetBatch(std::span<const int64_t> indices) try {
  FF_ASSIGN_OR_RETURN(const Picture picture, Defer(indices));
  return Render(picture);
} catch (...) {
  return internal::StatusOfException();
}

absl::StatusOr<Tensor> FrameSource::GetResized(std::span<const int64_t> indices, Size size,
                                               Filter filter) try {
  FF_RETURN_IF_ERROR(WithContext(CheckFrameSize(size.height, size.width), name()));
  return ReadResized(indices, size, filter);
} catch (...) {
  return internal::StatusOfException();
}

absl::StatusOr<Tensor> FrameSource::ReadResized(std::span<const int64_t> indices, Size size,
                                                Filter filter) {
  FF_ASSIGN_OR_RETURN(Picture picture, Defer(indices));
  if (!picture.TryResize(size, filter))
    return InvalidArgument(name(), ": its frames are resized already");
  return Render(picture);
}

absl::StatusOr<Tensor> FrameSource::Render(const Picture& picture, const BufferPool* pool) const {
  FF_REQUIRE(!IsHalf(dtype_) || picture.dtype() == DType::kFloat32);
  return internal::Render(picture, device_, dtype_, pool);
}

absl::StatusOr<Tensor> FrameSource::Get(int64_t index) try {
  FF_ASSIGN_OR_RETURN(const Tensor frames, GetBatch({&index, 1}));
  return frames.Row(0);
} catch (...) {
  return internal::StatusOfException();
}

double FrameSource::SlackFor(double seconds) const {
  const bool may_be_float32 = static_cast<float>(seconds) == seconds;
  const double float_error = may_be_float32 ? seconds * std::numeric_limits<float>::epsilon() : 0;
  const double off_millisecond = std::abs(std::remainder(seconds, 0.001));
  const double millisecond_error = off_millisecond <= float_error + 1e-9 ? 0.0005 : 0;
  return kTimeSlack + float_error + std::max(millisecond_error, time_rounding());
}

int64_t FrameSource::FrameAt(double seconds, double slack) const {
  int64_t shown = 0;
  for (int64_t later = size(); later - shown > 1;) {
    const int64_t middle = (shown + later) / 2;
    (Timestamp(middle)->start <= seconds ? shown : later) = middle;
  }
  if (shown + 1 == size()) return shown;
  const double until_next = Timestamp(shown + 1)->start - seconds;
  const double since_shown = seconds - Timestamp(shown)->start;
  return until_next <= slack && until_next < since_shown ? shown + 1 : shown;
}

absl::StatusOr<int64_t> FrameSource::IndexAt(double seconds) const {
  if (!(seconds >= 0 && seconds < duration())) {
    return OutOfRange(name(), ": ", seconds, " s is outside its ", duration(),
                      " s; times run from 0 up to the end, which is excluded");
  }
  return FrameAt(seconds, SlackFor(seconds));
}

absl::StatusOr<int64_t> FrameSource::IndexNearest(double seconds,
                                                  std::optional<double> tolerance) const {
  if (tolerance && !(*tolerance >= 0)) return InvalidArgument("tolerance must not be negative");
  const bool inside = seconds >= 0 && seconds <= duration();
  if (size() == 0 || (!inside && !tolerance))
    return OutOfRange(name(), ": ", seconds, " s is outside its ", duration(), " s");
  const int64_t nearest = FrameAt(seconds, std::numeric_limits<double>::infinity());
  const double start = Timestamp(nearest)->start;
  if (!tolerance || std::abs(start - seconds) <= *tolerance + time_rounding() + kTimeSlack)
    return nearest;
  return OutOfRange(name(), ": no frame starts within ", *tolerance, " s of ", seconds,
                    " s; the nearest starts at ", start, " s");
}

absl::StatusOr<FrameRange> FrameSource::FramesBetween(double start, double end) const {
  FF_ASSIGN_OR_RETURN(const int64_t first, IndexAt(start));
  if (!(end < duration())) return FrameRange{first, size() - 1};
  end = std::max(end, start);
  const int64_t at_end = FrameAt(end, 0);
  const bool starts_at_end = Timestamp(at_end)->start >= end - SlackFor(end);
  return FrameRange{first, std::max(starts_at_end ? at_end - 1 : at_end, first)};
}

absl::StatusOr<std::vector<Tensor>> FrameSource::GetClips(
    std::span<const std::vector<int64_t>> clips) try {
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
} catch (...) {
  return internal::StatusOfException();
}

absl::StatusOr<std::vector<int64_t>> FrameSource::IndicesAtRate(double fps, double start,
                                                                std::optional<double> end) const
    try {
  if (!(fps > 0) || !std::isfinite(fps)) return InvalidArgument("fps must be positive");
  FF_ASSIGN_OR_RETURN(const int64_t first, IndexAt(start));
  // If the start was rounded, the later times count from the moment that was meant.
  start = std::max(start, Timestamp(first)->start - time_rounding());
  const double slack = time_rounding() + kTimeSlack;
  const double stop = std::min(duration(), end.value_or(duration())) - slack;
  if ((stop - start) * fps > limits::kRequestFrames) {
    return LimitExceeded(name(), ": a request may have at most ", limits::kRequestFrames,
                         " frames");
  }
  std::vector<int64_t> indices;
  for (double time = start; time < stop; time = start + static_cast<double>(indices.size()) / fps) {
    indices.push_back(FrameAt(time, slack));
  }
  return indices;
} catch (...) {
  return internal::StatusOfException();
}

}  // namespace framefeed

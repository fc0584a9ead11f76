#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/picture.h"
#include "framefeed/core/data/rational.h"
#include "framefeed/core/data/tensor.h"

namespace framefeed {

// When a frame is on screen, in seconds from the first frame.
struct TimeSpan {
  double start = 0;
  double end = 0;
};

// From `first` to `last`, both included.
struct FrameRange {
  int64_t first = 0;
  int64_t last = 0;
};

// Numbered RGB frames of one size: a video, or a folder of images. Wherever an index is taken, a
// negative one counts from the end. Errors name the file. Implementations are thread-safe.
class FrameSource {
 public:
  FrameSource() = default;
  virtual ~FrameSource() = default;

  virtual const std::string& name() const = 0;
  virtual int64_t size() const = 0;
  // Of the output.
  virtual Size frame_size() const = 0;
  virtual Rational frame_rate() const = 0;
  double fps() const { return frame_rate().value(); }
  // Whether frame i starts at i / fps(), to within a quarter of a frame.
  virtual bool has_constant_rate() const { return true; }
  // When the last frame ends.
  virtual double duration() const = 0;

  // (H, W, 3) and (n, H, W, 3). Indices may come in any order and repeat.
  absl::StatusOr<Tensor> Get(int64_t index);
  virtual absl::StatusOr<Tensor> GetBatch(std::span<const int64_t> indices);
  // The same at another size, by one resize from the stored pixels.
  absl::StatusOr<Tensor> GetResized(std::span<const int64_t> indices, Size size,
                                    Filter filter = Filter::kAntialiasLinear);
  // One (n, H, W, 3) per clip, all from one decoding pass.
  absl::StatusOr<std::vector<Tensor>> GetClips(std::span<const std::vector<int64_t>> clips);
  // The same frames undecoded, for transforms to work on. `indices` holds `clips` clips of equal
  // length.
  absl::StatusOr<Picture> Defer(std::span<const int64_t> indices, int clips = 1) const;

  virtual absl::StatusOr<TimeSpan> Timestamp(int64_t index) const = 0;
  // The frame on screen at a time in [0, duration()). A frame's start still means that frame after
  // it has been rounded to milliseconds or to float32.
  absl::StatusOr<int64_t> IndexAt(double seconds) const;
  // The frame that starts nearest to a time. An error if that is more than `tolerance` seconds away
  // or, without a tolerance, if the time is outside [0, duration()].
  absl::StatusOr<int64_t> IndexNearest(double seconds, std::optional<double> tolerance = {}) const;
  // The frames on screen from `start` until `end`, and at least the one of IndexAt(start).
  absl::StatusOr<FrameRange> FramesBetween(double start, double end) const;
  // The frames on screen at start, start + 1 / fps and so on before `end` or the video's end.
  absl::StatusOr<std::vector<int64_t>> IndicesAtRate(double fps, double start = 0,
                                                     std::optional<double> end = {}) const;
  // The key frame of a range that is nearest to `frame`, which must lie in it. The range's first
  // frame if it has none. By default, every frame is one.
  virtual int64_t KeyFrameNearest(int64_t frame, FrameRange /*within*/) const { return frame; }

 protected:
  // With a `dtype` of 16 bits, the pictures of ClipOf must be float32.
  FrameSource(Device device, DType dtype) : device_(device), dtype_(dtype) {}

  // By how many seconds storing them may have moved the frames' times.
  virtual double time_rounding() const { return 0; }

  DType dtype() const { return dtype_; }
  // On the device. `pool` is for the CPU.
  absl::StatusOr<Tensor> Render(const Picture& picture, const BufferPool* pool = nullptr) const;
  absl::StatusOr<int64_t> Resolve(int64_t index, bool from_end = true) const;
  absl::StatusOr<std::vector<int64_t>> ResolveAll(std::span<const int64_t> indices) const;
  // Requires frames in [0, size()).
  virtual Picture ClipOf(std::vector<int64_t> frames, int clips) const = 0;
  // GetResized, for a size that has been checked. By default it resizes the picture of Defer.
  virtual absl::StatusOr<Tensor> ReadResized(std::span<const int64_t> indices, Size size,
                                             Filter filter);

 private:
  // The frame on screen, or the next if it starts within `slack` seconds and is the nearer one.
  int64_t FrameAt(double seconds, double slack) const;
  double SlackFor(double seconds) const;

  Device device_;
  DType dtype_ = DType::kUint8;
};

}  // namespace framefeed

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/matrix.h"
#include "framefeed/core/data/tensor.h"

namespace framefeed {

struct Size {
  int height = 0;
  int width = 0;

  bool operator==(const Size&) const = default;
};

struct Rect {
  int top = 0;
  int left = 0;
  int height = 0;
  int width = 0;

  Size size() const { return {height, width}; }
  bool operator==(const Rect&) const = default;
};

// Fails unless both sides are positive and within the limits on a frame.
absl::Status CheckFrameSize(int64_t height, int64_t width);

enum class Filter {
  kNearest,          // Source index floor(d * source / destination).
  kLinear,           // Two taps, whatever the scale.
  kCubic,            // Four taps of Keys' cubic with a = -0.75.
  kAntialiasLinear,  // A triangle, widened when shrinking.
  kAntialiasCubic,   // Keys' cubic with a = -0.5, widened when shrinking.
  kNearestOpenCv,    // As kNearest, but rounded as OpenCV does instead of as torch does.
  kNearestPillow,    // The source pixel under the destination pixel's centre.
};

inline bool IsNearest(Filter filter) {
  return filter == Filter::kNearest || filter == Filter::kNearestOpenCv ||
         filter == Filter::kNearestPillow;
}

// A value for each of the first three channels. Any further channel gets the first one's.
using ChannelValues = std::array<float, 3>;

// What a recipe does to the values of one channel.
struct ChannelRecipe {
  bool operator==(const ChannelRecipe&) const = default;

  float scale = 1;
  float bias = 0;
  float fill = 0;
};

// What to make of an upright frame. The steps apply in the order of the members.
struct PixelRecipe {
  // Leaves a frame of this size and type as it is.
  static PixelRecipe Identity(Size size, DType dtype);

  bool resizes() const { return resized != source.size(); }
  bool pads() const { return canvas != window.size(); }
  // For any channel, also beyond the third.
  ChannelRecipe Channel(int channel) const;
  void SetChannel(int channel, const ChannelRecipe& values);
  bool operator==(const PixelRecipe&) const = default;

  Rect source;  // Filter taps stop at its edges.
  Size resized;
  Filter filter = Filter::kAntialiasLinear;
  Rect window;  // Of the resized picture. Empty if only padding is left.
  bool flip = false;
  ChannelValues scale = {1, 1, 1};  // Values enter in the units of the source's type.
  ChannelValues bias = {0, 0, 0};
  Size canvas;  // The output, with the window at (top, left) and `fill` around it.
  int top = 0;
  int left = 0;
  ChannelValues fill = {0, 0, 0};
  // Edits give the source's type or kFloat32; a batch may ask for 16-bit floats.
  DType dtype = DType::kUint8;
  // From the fourth channel on, for as many as have been set.
  std::vector<ChannelRecipe> more_channels = {};
};

// Where one output frame goes. Its rows are contiguous.
struct FrameBuffer {
  std::byte* data = nullptr;
  int64_t channel_stride = 1;  // In elements. 1 means that channels are interleaved.
};

class FrameCache;
class PixelSource;

namespace internal {

class GpuStaging;
class RenderPass;
struct FrameOperation;

// One view of a picture: some frames of a source, and what to make of them.
struct View {
  std::shared_ptr<const PixelSource> source;
  std::vector<int64_t> frames;
  PixelRecipe recipe;
  Matrix2x3 matrix;
  std::shared_ptr<FrameCache> cache = {};  // May be null.
};

}  // namespace internal

// Whatever goes on with a frame as soon as it is rendered.
class FrameSink {
 public:
  virtual ~FrameSink() = default;
  virtual absl::Status Consume() = 0;
};

// One frame that a source is asked for.
struct FrameTarget {
  // A source calls this as soon as it has filled the buffer, which the next target may use again.
  absl::Status Filled() const { return sink ? sink->Consume() : absl::OkStatus(); }

  int64_t frame = 0;
  const PixelRecipe* recipe = nullptr;
  FrameBuffer buffer;
  int64_t position = 0;  // On a GPU, the number of the job that renders it.
  FrameSink* sink = nullptr;
  FrameCache* cache = nullptr;  // If set, it may have the decoded frame.
  bool keeps_frame = false;     // Whether to put the decoded frame into `cache`.
};

namespace internal {

// The first of one frame's targets that has a cache, or null.
const FrameTarget* TargetWithCache(std::span<const FrameTarget> targets);

}  // namespace internal

// What every frame of a source is before a recipe is applied.
struct PixelFormat {
  // Whether colour steps, which work on 8-bit grey or RGB, may have it.
  bool is_in_levels() const {
    return dtype == DType::kUint8 && (channels == 1 || channels == 3) && !needs_fractions;
  }
  // Whether it is 8-bit grey or RGB and no more, as the fastest kernels need it.
  bool is_plain() const { return is_in_levels() && !has_fractions; }

  // For a format that is made of frames of `part`, among others.
  void KeepFractionsOf(const PixelFormat& part) {
    has_fractions = has_fractions || part.has_fractions;
    needs_fractions = needs_fractions || part.needs_fractions;
  }

  Size size;  // Upright.
  int channels = 3;
  DType dtype = DType::kUint8;  // One for which IsPictureType holds.
  // Set for uint8 levels that stand for finer ones, as those of a 16-bit PNG do. A recipe of floats
  // gets the fractions too.
  bool has_fractions = false;
  // Set if no step may drop them. Scans and satellite scenes often use only their low bits.
  bool needs_fractions = false;
};

// Frames that know their format before they are decoded. They come from a file, from memory, or
// from the views of other sources, which are its inputs. A frame's pixels never depend on what else
// is rendered with it. Implementations are thread-safe.
class PixelSource {
 public:
  using Targets = std::span<const FrameTarget>;

  PixelSource(const PixelSource&) = delete;
  PixelSource& operator=(const PixelSource&) = delete;
  virtual ~PixelSource() = default;

  virtual PixelFormat format() const = 0;
  Size frame_size() const { return format().size; }

  // Sources with one identity give the same pixels, so they share decodes and cached frames. By
  // default no other source has this one's.
  virtual std::string identity() const;

  // Fills every target and calls its Filled(), one target at a time and in any order. A frame is
  // decoded once however often it appears. A source with inputs instead adds targets for those to
  // `pass`, and fills its own as they arrive. Requires frames that exist and recipes that fit.
  virtual absl::Status Decode(Targets targets, internal::RenderPass& pass) const = 0;

  // Puts the targets' frames on a GPU. False if it leaves that to Decode and an upload.
  virtual absl::StatusOr<bool> DecodeToGpu(Targets, internal::GpuStaging&) const { return false; }

  // Frames of one group cost less together than apart, as do those after one key frame. Nothing if
  // the frame needs no decoding. A wrong answer costs only time.
  virtual std::optional<int64_t> GroupOf(int64_t frame) const { return frame; }

  const std::vector<internal::View>& inputs() const { return inputs_; }
  // It is 0 without inputs, and otherwise one more than the deepest input's.
  int depth() const { return depth_; }
  // The operations that alone make its frames from its inputs', so that more can join them. Null if
  // it is made otherwise.
  virtual const std::vector<internal::FrameOperation>* operations() const { return nullptr; }

 protected:
  explicit PixelSource(std::vector<internal::View> inputs);
  PixelSource() : PixelSource(std::vector<internal::View>()) {}

 private:
  std::vector<internal::View> inputs_;
  int depth_ = 0;
  int64_t serial_;
};

}  // namespace framefeed

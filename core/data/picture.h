#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/matrix.h"
#include "framefeed/core/data/pixel_source.h"
#include "framefeed/core/data/tensor.h"

namespace framefeed {

// The order of time, channel, height and width. An image has no T; kTHW is for one-channel masks.
enum class Layout { kTHWC, kTCHW, kCTHW, kTHW };

// How a picture's frames lie in a tensor.
struct PictureForm {
  Shape shape() const;
  // Where a frame goes, counted through all views, if the tensor starts at `output`.
  FrameBuffer BufferOf(int64_t position, std::byte* output, DType dtype) const;

  Layout layout = Layout::kTHWC;
  bool is_clip = false;
  int views = 1;
  int64_t frames_per_view = 1;
  int channels = 3;
  Size size;
};

// int64 (2): the height and the width.
Tensor SizeTensor(Size size);

// Whether a render puts the frames that it decodes into its picture's cache, for a later render.
enum class KeepFrames { kNo, kYes };

namespace internal {

// The map of a resize.
inline Matrix2x3 Scaling(Size from, Size to) {
  return Matrix2x3::Scale(static_cast<double>(to.width) / from.width,
                          static_cast<double>(to.height) / from.height);
}

}  // namespace internal

// An image or clip whose pixels are deferred: a source, and a recipe that edits rewrite. Nothing is
// decoded before Render. A picture with several views (clips times crops, the crop varying faster)
// has a leading axis for them. Copies are independent.
class Picture {
 public:
  // One view per frame; most images have just one.
  static Picture Images(std::shared_ptr<const PixelSource> source,
                        std::vector<int64_t> frames = {0});
  // `frames` holds `clips` equally long clips, one after another.
  static Picture Clip(std::shared_ptr<const PixelSource> source, std::vector<int64_t> frames,
                      int clips = 1);

  // All their views in one picture. Requires at least one, and that they differ in nothing else of
  // their form, nor in their type.
  static Picture Stack(std::span<const Picture> pictures);

  Size size() const { return recipe().canvas; }
  int channels() const { return source().format().channels; }
  DType dtype() const { return recipe().dtype; }
  // Of the frames as they are now. It has fractions if any view has.
  PixelFormat format() const;
  Layout layout() const { return layout_; }
  bool is_clip() const { return is_clip_; }
  int64_t frames_per_view() const { return std::ssize(views_[0].frames); }
  int views() const { return static_cast<int>(views_.size()); }
  Shape shape() const { return form().shape(); }
  PictureForm form() const {
    return {layout_, is_clip_, views(), frames_per_view(), channels(), size()};
  }
  // The first view's.
  const PixelSource& source() const { return *views_[0].source; }
  const PixelRecipe& recipe() const { return views_[0].recipe; }
  // From the picture as it was loaded to a view as it is now. Every edit updates it.
  const Matrix2x3& matrix(int view = 0) const { return views_[view].matrix; }
  // For a picture that was made anew from another's pixels.
  void SetMatrix(int view, const Matrix2x3& matrix) { views_[view].matrix = matrix; }

  // These edits always fold. Rectangles must lie inside size(); Crops makes a view of each, so they
  // must be of one size.
  void Crops(std::span<const Rect> rects);
  void Crop(const Rect& rect) { Crops({&rect, 1}); }
  void Flip();
  // Each value becomes the float32 value * scale + bias.
  void Affine(const ChannelValues& scale, const ChannelValues& bias);
  // Each value becomes (value - mean) / deviation. A list that is too short is repeated.
  void Standardize(std::span<const double> mean, std::span<const double> deviation);
  // From uint8 or uint16 to float32 from 0 to 1, without rounding in between. Other types have no
  // agreed white, so they become float32 and keep their values.
  void ScaleToUnitRange();
  void SetLayout(Layout layout) { layout_ = layout; }
  // Keeps these positions of each clip.
  void SelectFrames(std::span<const int64_t> positions);

  // These change nothing and return false when the recipe cannot express them; the functions
  // of transforms/picture_edits.h always succeed.
  [[nodiscard]] bool TryResize(Size size, Filter filter);
  [[nodiscard]] bool TryPad(Size canvas, int top, int left, const ChannelValues& fill);

  // Views that have no cache of frames get this one. Copies of the picture then share it.
  void ShareFrames(const std::shared_ptr<FrameCache>& cache);
  // The first view's. It may be null.
  const std::shared_ptr<FrameCache>& frame_cache() const { return views_[0].cache; }

  // Decodes the picture on the CPU, with one pass over each source.
  absl::StatusOr<Tensor> Render(const BufferPool* pool = nullptr,
                                KeepFrames keep = KeepFrames::kNo) const;

  // For the render step. They are not part of the public interface.
  std::span<const internal::View> internal_views() const { return views_; }
  std::span<internal::View> internal_views() { return views_; }

 private:
  Picture(std::shared_ptr<const PixelSource> source, std::vector<int64_t> frames, int clips,
          bool is_clip);

  void AffineChannel(int channel, float scale, float bias);

  std::vector<internal::View> views_;
  bool is_clip_;
  Layout layout_ = Layout::kTHWC;
};

}  // namespace framefeed

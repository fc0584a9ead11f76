#pragma once

#include <optional>
#include <vector>

#include "framefeed/core/data/pixel_source.h"
#include "framefeed/kernels/image_view.h"
#include "framefeed/kernels/packed_rgb.h"
#include "framefeed/kernels/planar_levels.h"
#include "framefeed/kernels/resample.h"

namespace framefeed::kernels {

// The fused kernel: orients, crops, resizes, converts colour, flips, normalises, pads and lays out
// pictures of one format by one recipe. Keep it for all the frames of a clip, as it holds their
// weight tables. Not thread-safe.
class Renderer {
 public:
  // Requires a recipe whose source window lies inside the upright picture.
  Renderer(const ImageFormat& format, const PixelRecipe& recipe);

  const ImageFormat& format() const { return given_format_; }

  void Run(const Planes& planes, const FrameBuffer& output);

 private:
  template <typename T>
  void RunAs(const Planes& planes, const FrameBuffer& output);

  ImageFormat given_format_;
  // These two count in stored pixels where they can, which opens the short cuts to them.
  ImageFormat format_;
  PixelRecipe recipe_;
  std::optional<Resampler> resampler_;
  std::optional<Enlarger> enlarger_;
  std::optional<NearestCopier> copier_;
  std::vector<std::byte> unturned_;
};

// A rectangle of the stored picture that holds every pixel a recipe reads, so that a decoder can
// leave out the rest.
Rect PixelsRead(const ImageFormat& format, const PixelRecipe& recipe);

}  // namespace framefeed::kernels

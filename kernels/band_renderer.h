#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "framefeed/core/data/pixel_source.h"
#include "framefeed/kernels/image_view.h"
#include "framefeed/kernels/renderer.h"

namespace framefeed::kernels {

// A stored picture of any type that pictures have, with any number of channels.
struct BandFormat {
  Size size;
  int channels = 1;
  DType dtype = DType::kFloat32;
  bool packed = false;  // The channels are interleaved.
  // A recipe sees each sample times `gain` as a value of this type, and clamped to its range.
  DType shown_as = dtype;
  double gain = 1;
  Orientation orientation = {};
  // A promise that floats hold no NaN or infinity. If it is wrong, those spread to nearby pixels.
  bool is_finite = false;
};

// Where such a picture lies. Strides are in bytes, and a packed picture needs none for channels.
struct Bands {
  const std::byte* data = nullptr;
  int64_t row_stride = 0;
  int64_t channel_stride = 0;
};

// Carries out a recipe on such pictures. It leaves 8-bit and finite float pictures of one or three
// channels to Renderer, and has the same filters for the rest. Samples that are only moved stay
// exact, and a NaN reaches only the outputs that it has a weight in. Not thread-safe.
class BandRenderer {
 public:
  // Requires a recipe whose source window lies inside the upright picture.
  BandRenderer(const BandFormat& format, const PixelRecipe& recipe);
  ~BandRenderer();

  void Run(const Bands& bands, const FrameBuffer& output);

 private:
  class General;

  // Exactly one of these is set.
  std::optional<Renderer> usual_;
  std::unique_ptr<General> general_;
};

}  // namespace framefeed::kernels

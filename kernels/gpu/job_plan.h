#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "framefeed/kernels/gpu/frame_job.h"
#include "framefeed/kernels/image_view.h"
#include "framefeed/kernels/tone_map.h"

namespace framefeed::kernels {

// How a picture lies in a GPU's memory.
struct GpuFormat {
  int plane_count() const {
    return image.packed || image.channels == 1 ? 1 : (paired_chroma ? 2 : 3);
  }
  int ComponentsOf(int plane) const {
    return image.packed ? 3 : (paired_chroma && plane == 1 ? 2 : 1);
  }
  int sample_bytes() const { return 1 << static_cast<int>(image.type); }
  int RowsOf(int plane) const {
    return plane == 0 ? image.size.height : image.chroma_y.SampleCount(image.size.height);
  }
  int RowBytesOf(int plane) const {
    return (plane == 0 ? image.size.width : image.chroma_x.SampleCount(image.size.width)) *
           ComponentsOf(plane) * sample_bytes();
  }
  bool operator==(const GpuFormat&) const = default;

  ImageFormat image;
  bool paired_chroma = false;    // The second plane interleaves both, as in NV12 and P010.
  std::optional<HdrSignal> hdr;  // If set, tones are mapped after the resize.
};

// False if it shrinks so much that one output's taps would not fit in shared memory.
bool GpuCanRender(const PixelRecipe& recipe);

// The GPU's twin of a Renderer: the same taps and colours, for all the frames of one format and
// recipe. Requires GpuCanRender.
class JobPlan {
 public:
  JobPlan(const GpuFormat& format, const PixelRecipe& recipe);

  // The weight tables, to be copied to the device.
  std::span<const std::byte> tables() const { return std::as_bytes(std::span(words_)); }

  // Without its output. `tables` is where that copy lies.
  FrameJob JobFor(const Planes& planes, const std::byte* tables) const;

  // `canvas` is the recipe's, or larger if a batch pads it.
  static void SetOutput(FrameJob& job, bool transposed, Size canvas, const FrameBuffer& buffer,
                        DType dtype);

 private:
  struct Table {
    size_t start = 0;
    int outputs = 0;
  };

  FrameJob job_ = {};
  std::vector<int32_t> words_;
  Table tables_[2][2];  // For luma and chroma: x and y.
};

}  // namespace framefeed::kernels

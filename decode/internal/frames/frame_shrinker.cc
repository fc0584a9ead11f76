#include "framefeed/decode/internal/frames/frame_shrinker.h"

#include <algorithm>
#include <cmath>

#include "framefeed/core/data/rect_checks.h"
#include "framefeed/core/data/short_side.h"
#include "framefeed/render/scratch.h"

namespace framefeed::internal {
namespace {

using kernels::SampleType;

// Below this factor, chroma at the luma's new size would be finer than the source's, and would
// undo the saving.
constexpr double kLeastFactorForFullChroma = 1.5;

// Averages each square of four samples, in place. The rows keep their stride.
template <typename Sample>
void Halve(Sample* plane, Size size) {
  for (int64_t y = 0; 2 * y < size.height; ++y) {
    const Sample* const upper = plane + 2 * y * size.width;
    const Sample* const lower = 2 * y + 1 < size.height ? upper + size.width : upper;
    Sample* const row = plane + y * size.width;
    int64_t x = 0;
    for (; 2 * x + 1 < size.width; ++x)
      row[x] = (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1] + 1 + x % 2) / 4;
    if (2 * x < size.width) row[x] = (upper[2 * x] + lower[2 * x] + 1) / 2;
  }
}

}  // namespace

std::optional<Size> ShrunkSize(Size size, int short_side) {
  if (short_side < 1 || std::min(size.height, size.width) <= short_side) return std::nullopt;
  return *WithShortSide(size, short_side);
}

absl::StatusOr<Tensor> FrameShrinker::Resized(const DecodedFrame& frame, Size size) {
  constexpr float kStepsInLevel = 257;
  const bool is_deep = frame.format.type == SampleType::kUint16;
  kernels::ImageFormat format = frame.format;
  format.orientation = {};
  format.color = {};
  // The kernel clamps to levels from 0 to 255.
  for (int c = 0; c < 3 && is_deep; ++c) format.color.gain[c][c] = 1 / kStepsInLevel;
  if (!renderer_ || renderer_->format() != format) {
    renderer_.emplace(format, PixelRecipe{.source = Whole(format.full_size()),
                                          .resized = size,
                                          .window = Whole(size),
                                          .canvas = size,
                                          .dtype = is_deep ? DType::kFloat32 : DType::kUint8});
  }
  const int64_t area = int64_t{size.height} * size.width;
  const int64_t count = area * format.channels;
  FF_ASSIGN_OR_RETURN(const Tensor levels,
                      Scratch(is_deep ? DType::kFloat32 : DType::kUint8, {count}));
  renderer_->Run(frame.planes, {levels.data(), format.packed ? 1 : area});
  if (!is_deep) return levels;
  FF_ASSIGN_OR_RETURN(const Tensor samples, ScratchBytes(2 * count));
  std::ranges::transform(
      levels.values<float>(), reinterpret_cast<uint16_t*>(samples.data()),
      [](float level) { return static_cast<uint16_t>(std::lrint(level * kStepsInLevel)); });
  return samples;
}

absl::StatusOr<DecodedFrame> FrameShrinker::Shrink(DecodedFrame frame) {
  const Size full = frame.format.full_size();
  const std::optional<Size> size = ShrunkSize(full, short_side_);
  if (!size) return frame;
  FF_ASSIGN_OR_RETURN(frame.memory, Resized(frame, *size));
  kernels::ImageFormat& format = frame.format;
  const bool halves_chroma = format.chroma_x.shift > 0 && format.chroma_y.shift > 0 &&
                             full.height < kLeastFactorForFullChroma * size->height;
  format.size = *size;
  format.chroma_x = format.chroma_y =
      halves_chroma ? kernels::ChromaAxis{1, 0.5} : kernels::ChromaAxis{};
  format.reduction = {full, static_cast<double>(size->width) / full.width,
                      static_cast<double>(size->height) / full.height, /*is_blurred=*/true};
  const int64_t stride = int64_t{size->width} * frame.pixel_bytes();
  for (int p = 0; p < frame.plane_count(); ++p) {
    std::byte* const plane = frame.memory.data() + p * stride * size->height;
    frame.planes[p] = {plane, stride};
    if (p == 0 || !halves_chroma) continue;
    format.type == SampleType::kUint8 ? Halve(reinterpret_cast<uint8_t*>(plane), *size)
                                      : Halve(reinterpret_cast<uint16_t*>(plane), *size);
  }
  return frame;
}

}  // namespace framefeed::internal

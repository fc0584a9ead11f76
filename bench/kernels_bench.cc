#include <vector>

#include "framefeed/bench/inputs.h"
#include "framefeed/core/random.h"
#include "framefeed/kernels/renderer.h"
#include "framefeed/kernels/scalar_twin.h"
#include "framefeed/kernels/tone_map.h"

namespace framefeed::bench {
namespace {

enum Job { kTrainingCrop, kThumbnail, kFullSize, kFullSizeTurned };

// One yuv420p frame, by the SIMD kernel or its scalar twin.
void Render(benchmark::State& state, Job job, bool simd) {
  const int height = static_cast<int>(state.range(0));
  const int width = height * 16 / 9;
  const kernels::ImageFormat format = {
      .size = {height, width},
      .chroma_x = {1, 0},
      .chroma_y = {1, 0.5},
      .color = kernels::ColorMatrix::FromYuv(0.2126, 0.0722, 8, false),
      .orientation = {.transpose = job == kFullSizeTurned}};
  PixelRecipe recipe = PixelRecipe::Identity(format.orientation.Apply(format.size), DType::kUint8);
  if (job == kTrainingCrop || job == kThumbnail) {
    recipe.resized = job == kThumbnail ? Size{224, 224} : Size{256, 455};
    recipe.window = {(recipe.resized.height - 224) / 2, (recipe.resized.width - 224) / 2, 224, 224};
    recipe.canvas = {224, 224};
    recipe.dtype = job == kThumbnail ? DType::kUint8 : DType::kFloat32;
  }
  std::vector<std::byte> samples(size_t{2} * height * width);
  Random random(0);
  for (std::byte& sample : samples) sample = static_cast<std::byte>(random.Bits());
  const std::byte* const chroma = &samples[samples.size() / 2];
  const kernels::Planes planes = {
      {{samples.data(), width}, {chroma, width / 2}, {chroma + samples.size() / 4, width / 2}}};
  const Tensor output =
      Tensor::Allocate(recipe.dtype, {3, recipe.canvas.height, recipe.canvas.width}).value();
  const FrameBuffer buffer = {output.data(), job == kTrainingCrop ? output.size() / 3 : 1};
  kernels::Renderer renderer(format, recipe);
  for ([[maybe_unused]] const auto iteration : state) {
    simd ? renderer.Run(planes, buffer) : kernels::RenderScalar(format, recipe, planes, buffer);
    benchmark::ClobberMemory();
  }
  Report(state, 1, output.bytes());
}

BENCHMARK_CAPTURE(Render, TrainingCrop, kTrainingCrop, true)->Arg(720)->Arg(1080);
BENCHMARK_CAPTURE(Render, TrainingCropScalar, kTrainingCrop, false)->Arg(720);
BENCHMARK_CAPTURE(Render, Thumbnail, kThumbnail, true)->Arg(720)->Arg(1080);
BENCHMARK_CAPTURE(Render, ThumbnailScalar, kThumbnail, false)->Arg(720);
BENCHMARK_CAPTURE(Render, FullSize, kFullSize, true)->Arg(720)->Arg(1080);
BENCHMARK_CAPTURE(Render, FullSizeScalar, kFullSize, false)->Arg(720);
BENCHMARK_CAPTURE(Render, FullSizeTurned, kFullSizeTurned, true)->Arg(1080);

void ToneMap(benchmark::State& state) {
  constexpr int64_t kPixels = int64_t{1280} * 720;
  std::vector<float> rgb(3 * kPixels);
  Random random(0);
  for (float& level : rgb) level = static_cast<float>(random.Real(0, 255));
  for ([[maybe_unused]] const auto iteration : state)
    kernels::ToneMap(kernels::HdrTransfer::kHlg, true, rgb.data(), kPixels);
  Report(state, 1, 12 * kPixels);
}

BENCHMARK(ToneMap);

}  // namespace
}  // namespace framefeed::bench

#include <vector>

#include "framefeed/bench/inputs.h"
#include "framefeed/decode/frame_folder_reader.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/decode/label_png.h"
#include "opencv2/imgcodecs.hpp"

namespace framefeed::bench {
namespace {

// A 500x375 image, or the middle of it, with opening included.
void Decode(benchmark::State& state, const char* extension, bool whole = true) {
  const std::string path = InputImage(extension);
  const BufferPool pool(1);
  int64_t bytes = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    Picture picture = Picture::Images(OpenImage(path).value());
    if (!whole) picture.Crop({75, 138, 224, 224});
    bytes = picture.Render(&pool).value().bytes();
  }
  Report(state, 1, bytes);
}

void DecodeWithOpenCv(benchmark::State& state, const char* extension) {
  const std::string path = InputImage(extension);
  for ([[maybe_unused]] const auto iteration : state) benchmark::DoNotOptimize(cv::imread(path));
  Report(state, 1, int64_t{3} * 500 * 375);
}

BENCHMARK_CAPTURE(Decode, Jpeg, "jpg");
BENCHMARK_CAPTURE(Decode, JpegCrop, "jpg", false);
BENCHMARK_CAPTURE(DecodeWithOpenCv, Jpeg, "jpg");
BENCHMARK_CAPTURE(Decode, Png, "png");
BENCHMARK_CAPTURE(DecodeWithOpenCv, Png, "png");
BENCHMARK_CAPTURE(Decode, Webp, "webp");
BENCHMARK_CAPTURE(DecodeWithOpenCv, Webp, "webp");
BENCHMARK_CAPTURE(Decode, Tiff, "tif");
BENCHMARK_CAPTURE(DecodeWithOpenCv, Tiff, "tif");
BENCHMARK_CAPTURE(Decode, Bmp, "bmp");
BENCHMARK_CAPTURE(DecodeWithOpenCv, Bmp, "bmp");
BENCHMARK_CAPTURE(Decode, Gif, "gif");
BENCHMARK_CAPTURE(Decode, Avif, "avif");

void ReadHeader(benchmark::State& state) {
  const std::string path = InputImage("jpg");
  for ([[maybe_unused]] const auto iteration : state) Check(OpenImage(path).status());
  Report(state, 1, 0);
}

BENCHMARK(ReadHeader);

void ReadLabels(benchmark::State& state) {
  const std::string path = InputFrames(1) + "/Annotations/a/0.png";
  for ([[maybe_unused]] const auto iteration : state) Check(ReadLabelPng(path).status());
  Report(state, 1, int64_t{500} * 375);
}

BENCHMARK(ReadLabels);

void FrameFolder(benchmark::State& state) {
  const auto frames =
      FrameFolderReader::Open(InputFrames(64) + "/JPEGImages/a", {.cache_bytes = state.range(0)})
          .value();
  for ([[maybe_unused]] const auto iteration : state)
    Check(frames->GetBatch(std::vector<int64_t>{0, 9, 18, 27}).status());
  Report(state, 4, int64_t{12} * 500 * 375);
}

BENCHMARK(FrameFolder)->Arg(0)->Arg(64 << 20);

}  // namespace
}  // namespace framefeed::bench

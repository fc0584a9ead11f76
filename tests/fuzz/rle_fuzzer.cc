#include <cstdlib>
#include <cstring>

#include "framefeed/kernels/run_painter.h"

// Two bytes of size, and then an RLE string. The same bytes also serve as a polygon.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t length) {
  namespace kernels = framefeed::kernels;
  if (length < 2) return 0;
  const framefeed::Size size = {1 + (data[0] & 15), 1 + (data[1] & 15)};
  const auto paint = [&](const absl::StatusOr<kernels::Runs>& runs) {
    if (!runs.ok()) return;
    std::vector<uint8_t> pixels(static_cast<size_t>(size.height) * size.width);
    kernels::RunPainter(size, framefeed::PixelRecipe::Identity(size, framefeed::DType::kUint8))
        .Paint(*runs, pixels.data());
    int unexplained = 0;
    for (const uint8_t pixel : pixels) unexplained += pixel;
    for (const kernels::Run& run : *runs) unexplained -= run.end - run.begin;
    if (unexplained != 0) std::abort();
  };
  if (std::vector<int32_t> counts; kernels::DecodeRleString({data + 2, length - 2}, counts).ok())
    paint(kernels::RunsOfCounts(counts, size));
  std::vector<int32_t> numbers;
  for (size_t i = 2; i + 1 < length; i += 2)
    numbers.push_back(static_cast<int8_t>(data[i]) * (1 << (data[i + 1] & 15)));
  const std::span<const int32_t> polygon = numbers;
  paint(kernels::RunsOfPolygons({&polygon, 1}, size));
  return 0;
}

#include "framefeed/decode/image_reader.h"

// The header of every format but HEIC, and the pixels of small files.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t length) {
  const auto source = framefeed::MemorySource("input", {data, length}, nullptr);
  const auto mode = static_cast<framefeed::ImageOptions::Mode>(length % 3);
  const auto image =
      framefeed::OpenImage(source, {.allow_truncated = length % 2 == 0, .mode = mode});
  if (!image.ok() || (*image)->frame_size().height * (*image)->frame_size().width > 1 << 14 ||
      (*image)->format().channels > 16)
    return 0;
  framefeed::Picture picture = framefeed::Picture::Images(*image);
  const auto [height, width] = picture.size();
  picture.Crop({height / 2, width / 3, height - height / 2, width - width / 2});
  if (length % 5 == 0) picture.ScaleToUnitRange();
  std::ignore = picture.Render();
  return 0;
}

#include "framefeed/decode/codecs/first_gif_frame.h"
#include "framefeed/decode/codecs/other_headers.h"
#include "framefeed/decode/image_reader.h"

// Every format's header, and the pixels of small JPEG, PNG, BMP and TIFF files.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t length) {
  const auto source = framefeed::MemorySource("input", {data, length}, nullptr);
  std::ignore = framefeed::internal::ReadOtherHeader(*source);
  std::ignore = framefeed::internal::FirstGifFrame({data, length}, /*opaque=*/true);
  const auto image = framefeed::OpenImage(source, {.allow_truncated = length % 2 == 0});
  if (!image.ok() || (*image)->frame_size().height * (*image)->frame_size().width > 1 << 14)
    return 0;
  framefeed::Picture picture = framefeed::Picture::Images(*image);
  const auto [height, width] = picture.size();
  picture.Crop({height / 2, width / 3, height - height / 2, width - width / 2});
  std::ignore = picture.Render();
  return 0;
}

#include <algorithm>
#include <cstdlib>

#include "framefeed/decode/image_reader.h"

namespace {

absl::StatusOr<framefeed::Tensor> Decoded(std::string_view bytes, bool by_libjpeg) {
  // refuse_doubtful leaves all the decoding to libjpeg.
  const auto image = framefeed::OpenImage(framefeed::MemorySource("input", bytes, nullptr),
                                          {.refuse_doubtful = by_libjpeg});
  if (!image.ok()) return image.status();
  const auto [height, width] = (*image)->frame_size();
  if (height * width > 1 << 14) return absl::CancelledError();
  return framefeed::Picture::Images(*image).Render();
}

}  // namespace

// Whatever libjpeg reads without a warning, the fast path must give the same pixels for.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t length) {
  const auto fast = Decoded({data, length}, /*by_libjpeg=*/false);
  const auto plain = Decoded({data, length}, /*by_libjpeg=*/true);
  if (plain.ok() &&
      !(fast.ok() && std::ranges::equal(fast->values<uint8_t>(), plain->values<uint8_t>())))
    std::abort();
  return 0;
}

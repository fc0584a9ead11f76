#include "framefeed/decode/image_decoder.h"

#include <vector>

#include "framefeed/core/status.h"

namespace framefeed {

namespace {

std::vector<const ImageDecoder*>& Decoders() {
  static auto* const decoders = new std::vector<const ImageDecoder*>;
  return *decoders;
}

}  // namespace

absl::StatusOr<LabelSamples> ImageDecoder::DecodeLabels(std::span<char>, Size, uint8_t*) const {
  return DataLoss("masks must be PNG, TIFF or BMP files");
}

bool AddImageDecoder(const ImageDecoder* decoder) {
  Decoders().push_back(decoder);
  return true;
}

const ImageDecoder* FindImageDecoder(std::string_view start) {
  for (const ImageDecoder* decoder : Decoders()) {
    if (decoder->Recognizes(start)) return decoder;
  }
  return nullptr;
}

}  // namespace framefeed

#include "framefeed/decode/image_decoder.h"

#include <vector>

namespace framefeed {

namespace {

std::vector<const ImageDecoder*>& Decoders() {
  static auto* const decoders = new std::vector<const ImageDecoder*>;
  return *decoders;
}

}  // namespace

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

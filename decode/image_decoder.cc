#include "framefeed/decode/image_decoder.h"

#include <set>
#include <vector>

#include "absl/strings/str_join.h"
#include "framefeed/core/status.h"
#include "framefeed/core/version.h"

namespace framefeed {

namespace {

std::vector<const ImageDecoder*>& Decoders() {
  static auto* const decoders = new std::vector<const ImageDecoder*>;
  return *decoders;
}

}  // namespace

absl::Status ImageDecoder::DecodeDeep(std::span<char>, const ImageRequest&, uint16_t*) const {
  return DataLoss("it does not have the 16 bits that its header gave");
}

absl::Status ImageDecoder::DecodeStored(std::span<char>, const ImageRequest&, const Tensor&) const {
  return DataLoss("it does not have the channels that its header gave");
}

absl::StatusOr<LabelSamples> ImageDecoder::DecodeLabels(std::span<char>, Size, uint8_t*) const {
  return DataLoss("masks must be PNG, TIFF or BMP files");
}

bool AddImageDecoder(const ImageDecoder* decoder) {
  Decoders().push_back(decoder);
  return true;
}

const std::string& VersionsOfImageDecoders() {
  static const auto* const text = [] {
    // The order of linking must not matter.
    std::set<std::string> versions = {kVersion};
    for (const ImageDecoder* decoder : Decoders()) versions.insert(decoder->version());
    return new std::string(absl::StrJoin(versions, " "));
  }();
  return *text;
}

const ImageDecoder* FindImageDecoder(std::string_view start) {
  for (const ImageDecoder* decoder : Decoders()) {
    if (decoder->Recognizes(start)) return decoder;
  }
  return nullptr;
}

}  // namespace framefeed

#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "framefeed/decode/image_decoder.h"
#include "framefeed/tools/command/pack/copier.h"
#include "framefeed/tools/command/pack/pack_settings.h"
#include "framefeed/tools/command/pack/packed_file.h"

namespace framefeed::command {

struct PackedPhoto {
  std::string name;  // The stem with its extension.
  Packed packed;
};

// A large photo becomes a JPEG of what `decoding` shows, at the size that Resize would give. One
// that is small enough is copied, as encoding it again would only lose detail.
absl::StatusOr<PackedPhoto> PackPhoto(const std::string& location, ImageOptions decoding,
                                      const std::string& stem, const PackSettings& settings,
                                      Copier& copier);

}  // namespace framefeed::command

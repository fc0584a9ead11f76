#pragma once

#include <optional>

namespace framefeed::command {

enum class PackCodec { kH264, kMpeg4 };

// What is left open here is met by any default that pack has had, so that a new default or another
// build packs nothing again.
struct PackSettings {
  static constexpr int kDefaultGop = 32;

  int short_side = 256;
  std::optional<int> gop = {};
  double crf = 20;
  bool audio = true;
  std::optional<PackCodec> codec = {};  // By default, H.264 if this build can encode it.
  int jpeg_quality = 90;
};

}  // namespace framefeed::command

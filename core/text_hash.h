#pragma once

#include <cstdint>
#include <string_view>

#include "framefeed/core/random.h"

namespace framefeed::internal {

// A stream whose key is a hash of `text`. It is the same in every release, so its bits may be
// stored.
inline Random StreamOfText(std::string_view text, uint64_t seed = 0) {
  Random stream(seed);
  for (const unsigned char letter : text) stream = stream.Derive(letter);
  return stream;
}

}  // namespace framefeed::internal

#pragma once

#include <string>
#include <string_view>

namespace framefeed::internal {

// A GIF of the first frame alone, in a form that OpenCV reads as viewers do. With `opaque`, no
// colour is transparent.
std::string FirstGifFrame(std::string_view gif, bool opaque);

}  // namespace framefeed::internal

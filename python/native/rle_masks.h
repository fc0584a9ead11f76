#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/picture.h"

// How COCO's RLEs from Python become deferred masks. Nothing here needs the GIL.
namespace framefeed::python {

// One RLE as Python gave it, still unchecked.
struct Rle {
  int height = 0;
  int width = 0;
  std::variant<std::string, std::vector<int32_t>> counts;
};

// uint8 masks of 0 and 1 that stay runs until they are rendered, with a frame for each of `rles`.
// A missing one is an empty mask. `shape` is that of the lists which they came in, and `size` that
// of their picture.
absl::StatusOr<Picture> PictureOfRles(std::span<const std::optional<Rle>> rles, const Shape& shape,
                                      Size size);

}  // namespace framefeed::python

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "framefeed/io/formats/field_reader.h"

// The nested boxes that MP4 and HEIF files are made of.
namespace framefeed::internal {

struct Box {
  std::string type;
  int64_t start = 0;  // Of its content.
  int64_t end = 0;
};

// At most 2^15, which is as many as HEIF can number.
std::vector<Box> BoxesIn(FieldReader& file, int64_t start, int64_t end);

// The first of that type, or one with an empty type.
Box FindBox(FieldReader& file, int64_t start, int64_t end, std::string_view type);

}  // namespace framefeed::internal

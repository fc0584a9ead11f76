#include "framefeed/io/formats/iso_boxes.h"

namespace framefeed::internal {

namespace {

// Up to and including the first box of the type `last`.
std::vector<Box> BoxesUntil(FieldReader& file, int64_t start, int64_t end, std::string_view last) {
  constexpr size_t kMost = 1 << 15;
  std::vector<Box> boxes;
  while (start + 8 <= end && file.ok() && boxes.size() < kMost) {
    int64_t length = file.Big(start, 4);
    const int head = length == 1 ? 16 : 8;
    if (length == 1) length = file.Big(start + 8, 8);
    if (length < head) length = end - start;
    boxes.push_back({file.Text(start + 4, 4), start + head, start + length});
    if (boxes.back().type == last) break;
    start += length;
  }
  return boxes;
}

}  // namespace

std::vector<Box> BoxesIn(FieldReader& file, int64_t start, int64_t end) {
  return BoxesUntil(file, start, end, "");
}

Box FindBox(FieldReader& file, int64_t start, int64_t end, std::string_view type) {
  const std::vector<Box> boxes = BoxesUntil(file, start, end, type);
  return !boxes.empty() && boxes.back().type == type ? boxes.back() : Box();
}

}  // namespace framefeed::internal

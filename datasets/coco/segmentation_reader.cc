#include "framefeed/datasets/coco/segmentation_reader.h"

#include "framefeed/core/limits.h"
#include "framefeed/kernels/mask_runs.h"

namespace framefeed::internal {

namespace {

// Some tools write a polygon as a list of its corners, which has been read from `begin` on as
// polygons of one corner each.
void JoinCorners(size_t begin, std::vector<int32_t>& numbers) {
  for (size_t at = begin; at < numbers.size(); at += 3) {
    if (numbers[at] != 2) return;
  }
  if (begin == numbers.size()) return;
  size_t end = begin + 1;
  for (size_t at = begin; at < numbers.size(); at += 3) {
    numbers[end++] = numbers[at + 1];
    numbers[end++] = numbers[at + 2];
  }
  numbers.resize(end);
  numbers[begin] = static_cast<int32_t>(end - begin - 1);
}

void ReadPolygons(json::Value& list, std::vector<int32_t>& numbers) {
  const auto add = [&](json::Value& item) {
    numbers.push_back(kernels::ToFineGrid(ReadCoordinate(item)));
  };
  // Some tools leave out the list around a single polygon.
  std::optional<bool> nested;
  const size_t begin = numbers.size();
  size_t count_at = 0;
  json::ForEachItem(list, [&](json::Value& item) {
    if (nested.value_or(true)) {
      count_at = numbers.size();
      numbers.push_back(0);
    }
    if (!nested) nested = item.type() == json::Type::array;
    *nested ? json::ForEachItem(item, add) : add(item);
    numbers[count_at] = static_cast<int32_t>(numbers.size() - count_at - 1);
  });
  JoinCorners(begin, numbers);
}

std::optional<Size> ReadRunLengths(json::Value& object, std::vector<int32_t>& numbers) {
  std::vector<int32_t> sides;
  bool has_counts = false;
  json::ForEachMember(object, [&](std::string_view key, json::Value& value) {
    if (key == "size")
      json::ForEachItem(value, [&](json::Value& side) { sides.push_back(json::Count(side)); });
    if (key != "counts") return;
    has_counts = true;
    if (value.type() != json::Type::string) {
      return json::ForEachItem(value,
                               [&](json::Value& count) { numbers.push_back(json::Count(count)); });
    }
    const absl::Status status = kernels::DecodeRleString(value.get_string().value(), numbers);
    if (!status.ok()) json::Refuse(status.message());
  });
  if (!has_counts && sides.empty()) return std::nullopt;
  if (!has_counts || sides.size() != 2)
    json::Refuse("an RLE needs counts, and size as [height, width]");
  return Size{sides[0], sides[1]};
}

}  // namespace

double ReadCoordinate(json::Value& value) {
  const double number = json::Number(value);
  if (std::abs(number) > limits::kPolygonExtent)
    json::Refuse(number, " is beyond the limit of ", limits::kPolygonExtent, " pixels");
  return number;
}

std::optional<Size> ReadSegmentation(json::Value& value, std::vector<int32_t>& numbers) {
  if (value.type() == json::Type::object) return ReadRunLengths(value, numbers);
  ReadPolygons(value, numbers);
  return std::nullopt;
}

}  // namespace framefeed::internal

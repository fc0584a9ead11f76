#include "framefeed/datasets/yolo/label_file.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "framefeed/core/status.h"
#include "framefeed/datasets/yolo/text_lines.h"

namespace framefeed::internal {
namespace {

using Numbers = std::span<const float>;

absl::StatusOr<std::vector<float>> NumbersOf(std::string_view line) {
  std::vector<float> numbers;
  for (const std::string_view word :
       absl::StrSplit(line, absl::ByAsciiWhitespace(), absl::SkipEmpty())) {
    if (absl::SimpleAtof(word, &numbers.emplace_back()) && std::isfinite(numbers.back())) continue;
    return InvalidArgument("'", word.substr(0, 40), "' is not a number",
                           absl::StrContains(word, ',') || absl::StrContains(word, ';')
                               ? "; put spaces between numbers, and write decimals with a point"
                               : "");
  }
  return numbers;
}

absl::Status CheckCoordinates(Numbers coordinates) {
  for (const float coordinate : coordinates) {
    if (coordinate >= -kYoloSlack && coordinate <= 1 + kYoloSlack) continue;
    return InvalidArgument("the coordinate ", coordinate,
                           " is not a share of the image's width or height, from 0 to 1");
  }
  return absl::OkStatus();
}

absl::Status ReadBox(Numbers numbers, YoloObject& object) {
  std::ranges::copy(numbers.first(4), object.box.begin());
  if (object.box[2] < 0 || object.box[3] < 0)
    return InvalidArgument("its box has a negative width or height");
  return CheckCoordinates(object.box);
}

absl::Status ReadPolygon(Numbers numbers, YoloObject& object) {
  FF_RETURN_IF_ERROR(CheckCoordinates(numbers));
  object.polygon.assign(numbers.begin(), numbers.end());
  for (size_t axis = 0; axis < 2; ++axis) {
    float least = numbers[axis];
    float most = least;
    for (size_t i = axis; i < numbers.size(); i += 2) {
      least = std::min(least, numbers[i]);
      most = std::max(most, numbers[i]);
    }
    object.box[axis] = (least + most) / 2;
    object.box[axis + 2] = most - least;
  }
  return absl::OkStatus();
}

absl::Status ReadKeypoints(Numbers numbers, size_t per_point, YoloObject& object) {
  for (; !numbers.empty(); numbers = numbers.subspan(per_point)) {
    // Without a visibility, a negative coordinate marks a point that is not seen.
    const float visibility =
        per_point == 3 ? numbers[2] : static_cast<float>(numbers[0] >= 0 && numbers[1] >= 0);
    if (visibility < 0 || visibility > 2)
      return InvalidArgument("a keypoint's visibility is ", visibility, ", and not from 0 to 2");
    if (visibility == 0) {
      object.keypoints.insert(object.keypoints.end(), 3, 0.F);
      continue;
    }
    FF_RETURN_IF_ERROR(CheckCoordinates(numbers.first(2)));
    object.keypoints.insert(object.keypoints.end(), {numbers[0], numbers[1], visibility});
  }
  return absl::OkStatus();
}

absl::Status ReadGeometry(Numbers numbers, const YoloRowFormat& format, YoloObject& object) {
  const auto [points, per_point] = format.shape;
  const int64_t count = std::ssize(numbers);
  const int64_t with_keypoints = 4 + int64_t{points} * per_point;
  if (format.with_keypoints) {
    if (count != with_keypoints) {
      return InvalidArgument("it has ", count,
                             " numbers after its class, but a box and kpt_shape [", points, ", ",
                             per_point, "] make ", with_keypoints);
    }
    FF_RETURN_IF_ERROR(ReadKeypoints(numbers.subspan(4), per_point, object));
  }
  if (count == 4 || count == with_keypoints) return ReadBox(numbers, object);
  if (count >= 6 && count % 2 == 0) return ReadPolygon(numbers, object);
  return InvalidArgument("it has ", count,
                         " numbers after its class, but a box has 4 and a polygon an even number "
                         "from 6",
                         count == 5  ? " (the last may be a prediction's confidence)"
                         : count > 6 ? " (keypoints need kpt_shape in the data file)"
                                     : "");
}

absl::StatusOr<YoloObject> ObjectOf(Numbers row, const YoloRowFormat& format) {
  const float label = row[0];
  if (label != std::floor(label) || label < 0 || label >= static_cast<float>(format.class_count)) {
    return InvalidArgument("its class is ", label, ", but the data file's classes are 0 to ",
                           format.class_count - 1);
  }
  YoloObject object = {.label = static_cast<int32_t>(label)};
  FF_RETURN_IF_ERROR(ReadGeometry(row.subspan(1), format, object));
  return object;
}

}  // namespace

absl::StatusOr<YoloLabelFile> ParseYoloLabelFile(std::string_view bytes,
                                                 const YoloRowFormat& format) {
  YoloLabelFile file;
  std::map<std::vector<float>, int64_t> first_lines;
  const auto read_row = [&](std::string_view line, int64_t number) -> absl::Status {
    FF_ASSIGN_OR_RETURN(std::vector<float> row, NumbersOf(line));
    FF_ASSIGN_OR_RETURN(YoloObject object, ObjectOf(row, format));
    const auto [first, is_new] = first_lines.emplace(std::move(row), number);
    if (!is_new) {
      file.left_out.push_back(absl::StrCat("line ", number, " repeats line ", first->second));
    } else if (object.box[2] == 0 || object.box[3] == 0) {
      file.left_out.push_back(absl::StrCat("line ", number, " has no area"));
    } else {
      file.objects.push_back(std::move(object));
    }
    return absl::OkStatus();
  };
  FF_RETURN_IF_ERROR(ForEachLine(bytes, read_row));
  return file;
}

}  // namespace framefeed::internal

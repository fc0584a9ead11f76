#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/pixel_source.h"
#include "framefeed/kernels/mask_runs.h"
#include "framefeed/table/listing/string_column.h"

namespace framefeed::internal {

// A segmentation as a file gives it.
struct CocoMask {
  // Empty for an RLE.
  std::vector<std::span<const int32_t>> Polygons() const;
  absl::Status Check(Size image_size) const;
  absl::StatusOr<kernels::Runs> Runs(Size image_size) const;

  // Run lengths, or polygons as a count and then as many fine-grid coordinates.
  std::span<const int32_t> numbers;
  std::optional<Size> run_size;  // The size that an RLE states.
};

using CocoBox = std::array<double, 4>;  // x, y, width, height.

// Tools round, so a pixel beyond the edge does not count.
inline bool BoxLiesIn(const CocoBox& box, Size canvas) {
  const auto [x, y, width, height] = box;
  return x >= -1 && y >= -1 && x + width <= canvas.width + 1 && y + height <= canvas.height + 1;
}

// A COCO file in flat arrays. They are never written after parsing, so forked processes share them.
// Ids are text, with numbers in their plain form, so that 1, 1.0 and "1" are one id.
struct CocoFile {
  struct Category {
    std::string id;
    std::string name;
    std::vector<int32_t> skeleton;  // Pairs of keypoint numbers, from 1.
    std::vector<std::string> keypoint_names;
  };

  struct Image {
    Size size;           // Zero where the file gives none.
    int32_t record = 0;  // Its place in the file's list, which may repeat an image.
    uint32_t annotations_end = 0;
    bool states_size = false;
  };

  struct Slice {
    uint32_t begin = 0;
    uint32_t count = 0;
  };

  struct Annotation {
    // Whether it counts as an object or a crowd.
    bool usable() const { return !ignored && box[2] >= 1 && box[3] >= 1; }
    bool LiesIn(Size canvas) const { return BoxLiesIn(box, canvas); }

    CocoBox box = {};
    uint32_t record = 0;
    int32_t image = 0;
    int32_t category = 0;
    bool crowd = false;
    bool from_cvat = false;
    bool ignored = false;
    bool run_lengths = false;
    bool bad_keypoints = false;
    Size run_size;
    Slice segmentation;  // Of `numbers`, which are as in CocoMask.
    Slice keypoints;     // Of `keypoint_numbers`: x, y and visibility for each.
  };

  std::span<const Annotation> AnnotationsOf(int64_t image) const;
  std::span<const int32_t> Numbers(Slice slice) const {
    return std::span(numbers).subspan(slice.begin, slice.count);
  }
  std::span<const float> KeypointsOf(const Annotation& annotation) const {
    return std::span(keypoint_numbers)
        .subspan(annotation.keypoints.begin, annotation.keypoints.count);
  }
  std::vector<std::span<const int32_t>> PolygonsOf(const Annotation& annotation) const;

  // Errors name the annotation.
  absl::Status CheckMask(const Annotation& annotation, Size image_size) const;
  absl::StatusOr<kernels::Runs> MaskOf(const Annotation& annotation, Size image_size) const;

  std::string name;
  std::vector<Category> categories;
  std::vector<Image> images;
  int64_t image_records = 0;
  StringColumn image_ids;
  StringColumn file_names;
  bool named_by_url = false;  // As in LVIS, where a name is the last folder and file of a coco_url.
  bool has_annotations = false;         // Also if they were not needed, and so not read.
  std::vector<Annotation> annotations;  // By image, and otherwise in the file's order.
  StringColumn annotation_ids;          // By record.
  std::vector<int32_t> numbers;
  std::vector<float> keypoint_numbers;
};

// The remedy for an error of CheckMask.
inline constexpr char kEncodeAgain[] =
    "encode the mask again at its image's size, or remove the annotation";

// The number that an id is, if it is written plainly as one.
std::optional<int64_t> NumberOfId(std::string_view id);

// Such as "annotations[3] (id 17)".
std::string RecordName(std::string_view list, int64_t record, std::string_view id);

}  // namespace framefeed::internal

#include "framefeed/datasets/coco/coco_file.h"

#include "absl/strings/numbers.h"
#include "framefeed/core/status.h"

namespace framefeed::internal {

namespace {

std::string NameOf(const CocoFile& file, const CocoFile::Annotation& annotation) {
  return absl::StrCat(
      file.name, ": ",
      RecordName("annotations", annotation.record, file.annotation_ids[annotation.record]));
}

}  // namespace

std::optional<int64_t> NumberOfId(std::string_view id) {
  int64_t number = 0;
  return absl::SimpleAtoi(id, &number) && absl::StrCat(number) == id ? std::optional(number)
                                                                     : std::nullopt;
}

std::string RecordName(std::string_view list, int64_t record, std::string_view id) {
  return absl::StrCat(list, "[", record, "]", id.empty() ? "" : absl::StrCat(" (id ", id, ")"));
}

std::span<const CocoFile::Annotation> CocoFile::AnnotationsOf(int64_t image) const {
  const size_t begin = image == 0 ? 0 : images[image - 1].annotations_end;
  return std::span(annotations).subspan(begin, images[image].annotations_end - begin);
}

std::vector<std::span<const int32_t>> CocoFile::PolygonsOf(const Annotation& annotation) const {
  std::vector<std::span<const int32_t>> polygons;
  if (annotation.run_lengths) return polygons;
  for (auto rest = Numbers(annotation.segmentation); !rest.empty();
       rest = rest.subspan(1 + rest[0])) {
    polygons.push_back(rest.subspan(1, rest[0]));
  }
  return polygons;
}

absl::Status CocoFile::CheckMask(const Annotation& annotation, Size image_size) const {
  if (!annotation.run_lengths) return absl::OkStatus();
  const Size size = annotation.run_size;
  const absl::Status status =
      size == image_size ? kernels::CheckCounts(Numbers(annotation.segmentation), size)
                         : InvalidArgument("its RLE's size is [", size.height, ", ", size.width,
                                           "], but its image's height and width are [",
                                           image_size.height, ", ", image_size.width, "]");
  return status.ok() ? status : WithContext(status, NameOf(*this, annotation));
}

absl::StatusOr<kernels::Runs> CocoFile::MaskOf(const Annotation& annotation,
                                               Size image_size) const {
  FF_RETURN_IF_ERROR(CheckMask(annotation, image_size));
  if (annotation.run_lengths)
    return kernels::RunsOfCounts(Numbers(annotation.segmentation), image_size);
  absl::StatusOr<kernels::Runs> runs = kernels::RunsOfPolygons(PolygonsOf(annotation), image_size);
  return runs.ok() ? runs : WithContext(runs.status(), NameOf(*this, annotation));
}

}  // namespace framefeed::internal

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

CocoMask SegmentationOf(const CocoFile& file, const CocoFile::Annotation& annotation) {
  return {file.Numbers(annotation.segmentation),
          annotation.run_lengths ? std::optional(annotation.run_size) : std::nullopt};
}

}  // namespace

std::vector<std::span<const int32_t>> CocoMask::Polygons() const {
  std::vector<std::span<const int32_t>> polygons;
  if (run_size) return polygons;
  for (auto rest = numbers; !rest.empty(); rest = rest.subspan(1 + rest[0]))
    polygons.push_back(rest.subspan(1, rest[0]));
  return polygons;
}

absl::Status CocoMask::Check(Size image_size) const {
  if (!run_size) return absl::OkStatus();
  if (*run_size == image_size) return kernels::CheckCounts(numbers, image_size);
  return InvalidArgument("its RLE's size is [", run_size->height, ", ", run_size->width,
                         "], but its image's height and width are [", image_size.height, ", ",
                         image_size.width, "]");
}

absl::StatusOr<kernels::Runs> CocoMask::Runs(Size image_size) const {
  FF_RETURN_IF_ERROR(Check(image_size));
  return run_size ? kernels::RunsOfCounts(numbers, image_size)
                  : kernels::RunsOfPolygons(Polygons(), image_size);
}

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
  return SegmentationOf(*this, annotation).Polygons();
}

absl::Status CocoFile::CheckMask(const Annotation& annotation, Size image_size) const {
  const absl::Status status = SegmentationOf(*this, annotation).Check(image_size);
  return status.ok() ? status : WithContext(status, NameOf(*this, annotation));
}

absl::StatusOr<kernels::Runs> CocoFile::MaskOf(const Annotation& annotation,
                                               Size image_size) const {
  absl::StatusOr<kernels::Runs> runs = SegmentationOf(*this, annotation).Runs(image_size);
  return runs.ok() ? runs : WithContext(runs.status(), NameOf(*this, annotation));
}

}  // namespace framefeed::internal

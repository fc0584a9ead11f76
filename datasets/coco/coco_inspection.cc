#include "framefeed/datasets/coco/coco_inspection.h"

#include "absl/strings/str_join.h"
#include "framefeed/datasets/inspection.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

absl::Status InspectCocoImage(const CocoImages& images, int64_t index, Findings& findings) {
  using Kind = Finding::Kind;
  const CocoFile& file = images.file();
  const std::string path = images.PathOf(index);
  const Size stated = images.ImageAt(index).size;
  FF_ASSIGN_OR_RETURN(
      const std::optional<Size> size,
      InspectImage(
          path, {.alpha = ImageOptions::Alpha::kDrop, .allow_truncated = images.allows_truncated()},
          findings));
  if (size && size != stated && !images.PictureOf(index, /*bgr=*/false).ok()) {
    const std::string record =
        RecordName("images", images.ImageAt(index).record, images.IdOf(index));
    findings.push_back(
        {Kind::kSizeMismatch, path, SizesDiffer(*size, record + " says", stated),
         "use the image that was annotated, or correct its width, height and annotations"});
  }
  for (const CocoFile::Annotation& annotation : images.AnnotationsOf(index)) {
    const auto note = [&](std::string_view what, const char* remedy) {
      findings.push_back(
          {Kind::kBadAnnotation, file.name,
           absl::StrCat(
               RecordName("annotations", annotation.record, file.annotation_ids[annotation.record]),
               ": its bbox [", absl::StrJoin(annotation.box, ", "), "] ", what),
           remedy, true});
    };
    const auto [x, y, width, height] = annotation.box;
    if (width < 1 || height < 1) {
      note("is under a pixel wide or high, so it is left out", "correct or remove the annotation");
    } else if (x < -1 || y < -1 || x + width > stated.width + 1 || y + height > stated.height + 1) {
      note(absl::StrCat("reaches outside its ", stated.width, "x", stated.height, " image"),
           "write boxes as x, y, width and height, and clip them to the image");
    }
    if (const absl::Status mask = file.MaskOf(annotation, stated).status(); !mask.ok()) {
      findings.push_back({Kind::kBadAnnotation, file.name, CauseOf(mask, file.name),
                          "encode the mask again at its image's size, or remove the annotation",
                          !images.IsObject(annotation)});
    }
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal

#include "framefeed/datasets/coco/coco_inspection.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/coco/corner_check.h"
#include "framefeed/datasets/inspection.h"

namespace framefeed::internal {
namespace {

using Kind = Finding::Kind;

// Whether it has polygons with numbers in them, of which none has three corners.
bool HasOnlyShortPolygons(const CocoFile& file, const CocoFile::Annotation& annotation) {
  size_t longest = 0;
  for (const auto polygon : file.PolygonsOf(annotation))
    longest = std::max(longest, polygon.size());
  return longest > 0 && longest < 6;
}

bool UsesMask(const CocoImages& images, const CocoFile::Annotation& annotation) {
  return images.selection().needs == CocoNeeds::kMasks && images.IsObject(annotation);
}

void InspectAnnotation(const CocoImages& images, const CocoFile::Annotation& annotation, Size image,
                       Findings& findings) {
  const CocoFile& file = images.file();
  const auto note = [&](std::string_view what, const char* remedy) {
    const std::string record =
        RecordName("annotations", annotation.record, file.annotation_ids[annotation.record]);
    findings.push_back({Kind::kBadAnnotation, file.name, absl::StrCat(record, ": ", what), remedy,
                        /*warning=*/true});
  };
  const std::string bbox = absl::StrCat("its bbox [", absl::StrJoin(annotation.box, ", "), "] ");
  if (annotation.box[2] < 1 || annotation.box[3] < 1) {
    note(bbox + "is under a pixel wide or high, so it is left out",
         "correct or remove the annotation");
  } else if (annotation.ignored) {
    note("it is marked ignore, so it is left out", "to use it, remove that mark");
  } else if (!annotation.LiesIn(image)) {
    note(absl::StrCat(bbox, "reaches outside its ", image.width, "x", image.height, " image"),
         "write boxes as x, y, width and height, and clip them to the image");
  }
  const absl::StatusOr<kernels::Runs> mask = file.MaskOf(annotation, image);
  if (!mask.ok()) {
    findings.push_back({Kind::kBadAnnotation, file.name, CauseOf(mask.status(), file.name),
                        kEncodeAgain, !UsesMask(images, annotation)});
    return;
  }
  const bool has_outline =
      annotation.run_lengths || std::ranges::any_of(file.PolygonsOf(annotation),
                                                    [](auto polygon) { return !polygon.empty(); });
  if (UsesMask(images, annotation) && has_outline && mask->empty())
    note("its segmentation covers no pixel",
         "write each polygon as one flat list of x and y in pixels, with at least three corners");
}

}  // namespace

absl::Status InspectCocoImage(const CocoImages& images, int64_t index, Findings& findings) {
  const std::string path = images.PathOf(index);
  const ImageOptions options = {.alpha = ImageOptions::Alpha::kDrop,
                                .allow_truncated = images.selection().allow_truncated,
                                .opencv_quirks = true,
                                .resources = images.selection().resources};
  FF_ASSIGN_OR_RETURN(const std::optional<Size> upright, InspectImage(path, options, findings));
  Size size = images.ImageAt(index).size;
  const absl::StatusOr<Picture> picture = images.PictureOf(index, /*bgr=*/false);
  if (!picture.ok() && !BlamesTheFile(picture.status())) return picture.status();
  if (upright && picture.ok()) {
    size = picture->size();
  } else if (upright && absl::IsInvalidArgument(picture.status())) {
    findings.push_back({Kind::kAmbiguous, path, CauseOf(picture.status(), path),
                        "try either with `framefeed preview`, and keep the one that fits"});
  } else if (upright) {
    const std::string record =
        RecordName("images", images.ImageAt(index).record, images.IdOf(index));
    findings.push_back(
        {Kind::kSizeMismatch, path, SizesDiffer(*upright, record + " says", size),
         "use the image that was annotated, or correct its width, height and annotations"});
  }
  for (const CocoFile::Annotation& annotation : images.AnnotationsOf(index))
    InspectAnnotation(images, annotation, size, findings);
  return absl::OkStatus();
}

absl::Status CheckThatBoxesAreNoCorners(const CocoImages& images) {
  CornerCheck check;
  for (int64_t index = 0; index < images.size(); ++index) {
    for (const CocoFile::Annotation& annotation : images.AnnotationsOf(index)) {
      if (!check.Add(annotation.box, images.ImageAt(index).size)) return absl::OkStatus();
    }
  }
  return check.RefuseIfCorners(images.file().name);
}

void WarnOfLostAnnotations(const CocoImages& images) {
  int64_t left_out = 0;
  int64_t blank = 0;
  for (int64_t index = 0; index < images.size(); ++index) {
    for (const CocoFile::Annotation& annotation : images.AnnotationsOf(index)) {
      if (!annotation.usable()) ++left_out;
      if (UsesMask(images, annotation) && HasOnlyShortPolygons(images.file(), annotation)) ++blank;
    }
  }
  const auto warn = [&](int64_t count, std::string_view which) {
    if (count == 0) return;
    Warn({Warning::Kind::kLeftOut, images.file().name, absl::StrCat(which, ": ", count),
          "`framefeed check` lists them", Warning::Shown::kOnlyPrinted});
  };
  warn(left_out, "annotations left out as ignored or under a pixel");
  warn(blank, "annotations whose polygons have too few corners to draw a mask");
}

}  // namespace framefeed::internal

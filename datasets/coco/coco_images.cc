#include "framefeed/datasets/coco/coco_images.h"

#include <algorithm>
#include <utility>

#include "absl/strings/strip.h"
#include "framefeed/core/status.h"
#include "framefeed/core/status_marks.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/annotated_image.h"
#include "framefeed/datasets/coco/mask_pixels.h"
#include "framefeed/datasets/inspection.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/sampling/group_sampler.h"

namespace framefeed::internal {

namespace {

// Names from URLs start with a folder, such as train2017, and `root` may be that folder itself.
std::string RootOf(const CocoFile& file, const std::string& root) {
  if (!file.named_by_url) return root;
  const std::string folder(absl::StripSuffix(root, "/"));
  const std::string start = folder.substr(folder.rfind('/') + 1) + "/";
  for (int64_t i = 0; i < file.file_names.size(); ++i) {
    if (file.file_names[i].starts_with(start)) return ParentPath(folder);
  }
  return root;
}

}  // namespace

absl::StatusOr<CocoImages> CocoImages::Open(const CocoSelection& selection) {
  FF_ASSIGN_OR_RETURN(const auto source, OpenFile(selection.annotations));
  absl::StatusOr<CocoImages> images = Read(*source, selection);
  if (!absl::IsInvalidArgument(images.status())) return images;
  return Marked(images.status(), Mark::kBadAnnotations, source->name());
}

absl::StatusOr<CocoImages> CocoImages::Read(const ByteSource& source,
                                            const CocoSelection& selection) {
  CocoImages images;
  FF_ASSIGN_OR_RETURN(images.file_, ParseCocoFile(source, selection.needs));
  images.selection_ = selection;
  images.selection_.root = RootOf(images.file_, selection.root);
  FF_ASSIGN_OR_RETURN(
      images.labels_,
      WithContext(LabelsOfCategories(images.file_, selection.classes), source.name()));
  FF_RETURN_IF_ERROR(SettleCrowds(selection.crowds, images.file_));
  FF_RETURN_IF_ERROR(WithContext(images.Filter(), source.name()));
  return images;
}

absl::Status CocoImages::CompleteSize(int32_t number) {
  CocoFile::Image& image = file_.images[number];
  const auto record = [&] { return RecordName("images", image.record, file_.image_ids[number]); };
  if (image.size == Size()) {
    const auto pixels = OpenImage(JoinPath(selection_.root, file_.file_names[number]),
                                  {.opencv_quirks = true, .resources = selection_.resources});
    if (!pixels.ok())
      return WithContext(pixels.status(),
                         record() + " has no width and height, and its file cannot tell them");
    image.size = (*pixels)->frame_size();
  }
  const absl::Status status = CheckFrameSize(image.size.height, image.size.width);
  return status.ok() ? status : WithContext(status, record());
}

absl::Status CocoImages::Filter() {
  using Keep = CocoSelection::Keep;
  int64_t unannotated = 0;
  int64_t without_objects = 0;
  int64_t small = 0;
  for (int32_t number = 0; number < std::ssize(file_.images); ++number) {
    const std::span annotations = file_.AnnotationsOf(number);
    const auto is_object = [&](const CocoFile::Annotation& annotation) {
      return IsObject(annotation);
    };
    if (selection_.keep != Keep::kAll && annotations.empty()) {
      ++unannotated;
      continue;
    }
    if (selection_.keep == Keep::kWithObjects && std::ranges::none_of(annotations, is_object)) {
      ++without_objects;
      continue;
    }
    if (const absl::Status fault = CompleteSize(number); !fault.ok()) {
      FF_RETURN_IF_ERROR(UnlessChecking(fault, file_.name, "correct or remove this record"));
      continue;
    }
    const CocoFile::Image& image = file_.images[number];
    if (std::min(image.size.height, image.size.width) < selection_.min_size) {
      ++small;
      continue;
    }
    for (const CocoFile::Annotation& annotation : annotations) {
      if (!selection_.with_masks || !IsObject(annotation)) continue;
      if (const absl::Status fault = file_.CheckMask(annotation, image.size); !fault.ok())
        FF_RETURN_IF_ERROR(UnlessChecking(fault, file_.name, kEncodeAgain));
    }
    kept_.push_back(number);
  }
  if (unannotated + without_objects + small == 0 && !kept_.empty()) return absl::OkStatus();
  const std::string reasons = absl::StrCat(
      unannotated, " have no annotation, ", without_objects,
      " have only crowds, other classes, or boxes that are ignored or under a pixel, and ", small,
      " have a side under ", selection_.min_size, " pixels");
  if (kept_.empty()) {
    return InvalidArgument(
        "none of its ", file_.images.size(), " images is left: ", reasons,
        file_.has_annotations ? "" : "; a file without annotations needs test_mode");
  }
  Warn({Warning::Kind::kLeftOut, file_.name,
        absl::StrCat(unannotated + without_objects + small, " of its ", file_.images.size(),
                     " images are left out: ", reasons),
        "to keep them, set keep_empty or lower min_size",
        without_objects + small > 0 ? Warning::Shown::kAlways : Warning::Shown::kOnlyCollected});
  return absl::OkStatus();
}

std::vector<CocoFile::Category> CocoImages::Categories() const {
  return CategoriesInOrder(file_, labels_);
}

CocoImages::Objects CocoImages::ObjectsOf(int64_t index) const {
  Objects objects;
  for (const CocoFile::Annotation& annotation : AnnotationsOf(index)) {
    if (!Counts(annotation)) continue;
    (annotation.crowd ? objects.crowds : objects.boxes).push_back(annotation.box);
    if (!annotation.crowd) objects.labels.push_back(labels_[annotation.category]);
  }
  return objects;
}

absl::StatusOr<std::shared_ptr<const PixelSource>> CocoImages::OpenAsDrawn(int64_t index,
                                                                           bool bgr) const {
  using Canvas = CocoSelection::Canvas;
  const std::string path = PathOf(index);
  const CocoFile::Image& image = ImageAt(index);
  const std::span annotations = AnnotationsOf(index);
  const ImageOptions options = {.bgr = bgr,
                                .alpha = ImageOptions::Alpha::kDrop,
                                .exif_orientation = selection_.drawn_on != Canvas::kStored,
                                .allow_truncated = selection_.allow_truncated,
                                .opencv_cmyk = true,
                                .opencv_quirks = true,
                                .resources = selection_.resources};
  if (selection_.drawn_on != Canvas::kAuto) return OpenImage(path, options);
  const bool is_bare =
      selection_.needs == CocoNeeds::kImages ? !file_.has_annotations : annotations.empty();
  if (is_bare) {
    // Either way up is right then, so only the size must fit.
    auto upright = OpenImage(path, options);
    if (!upright.ok() || (*upright)->frame_size() == image.size) return upright;
  }
  const auto stated_size = [&]() -> std::optional<Size> {
    const bool belied = std::ranges::any_of(annotations, [&](const CocoFile::Annotation& one) {
      return !one.LiesIn(image.size) && one.LiesIn({image.size.width, image.size.height});
    });
    return image.states_size && !belied ? std::optional(image.size) : std::nullopt;
  };
  FF_ASSIGN_OR_RETURN(
      const AnnotatedImage opened,
      OpenAsAnnotated(path, options, stated_size, "set boxes_drawn_on to upright or stored"));
  return opened.pixels;
}

absl::StatusOr<Picture> CocoImages::PictureOf(int64_t index, bool bgr) const {
  const std::string path = PathOf(index);
  const Size stated = ImageAt(index).size;
  FF_ASSIGN_OR_RETURN(auto pixels, OpenAsDrawn(index, bgr));
  const Size found = pixels->frame_size();
  bool fits = found == stated;
  if (!fits && selection_.drawn_on != CocoSelection::Canvas::kAuto &&
      found == Size{stated.width, stated.height}) {
    FF_ASSIGN_OR_RETURN(const ImageHeader header, ReadImageHeader(path, selection_.resources));
    fits = header.orientation > 4;  // It swaps the sides.
  }
  if (fits) return Picture::Images(std::move(pixels));
  return DataLoss(path, ": it is ", found.width, "x", found.height, ", but ",
                  RecordName("images", ImageAt(index).record, IdOf(index)), " of ", file_.name,
                  " says ", stated.width, "x", stated.height);
}

absl::StatusOr<Picture> CocoImages::MasksOf(int64_t index, std::optional<Size> size) const {
  if (!size) size = ImageAt(index).size;
  std::vector<kernels::Runs> masks;
  for (const CocoFile::Annotation& annotation : AnnotationsOf(index)) {
    if (!IsObject(annotation)) continue;
    FF_ASSIGN_OR_RETURN(masks.emplace_back(), file_.MaskOf(annotation, *size));
  }
  return MaskPicture(std::move(masks), *size);
}

std::vector<uint8_t> CocoImages::AspectGroups() const {
  std::vector<uint8_t> groups;
  for (const int32_t number : kept_)
    groups.push_back(
        AspectGroup(file_.images[number].size.height, file_.images[number].size.width));
  return groups;
}

}  // namespace framefeed::internal

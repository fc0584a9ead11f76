#include "framefeed/datasets/coco/coco_images.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "framefeed/core/config/component_table.h"
#include "framefeed/core/status.h"
#include "framefeed/core/status_marks.h"
#include "framefeed/datasets/coco/coco_parser.h"
#include "framefeed/datasets/coco/mask_pixels.h"
#include "framefeed/datasets/listing/unicode.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/sampling/group_sampler.h"

namespace framefeed::internal {

absl::StatusOr<CocoImages> CocoImages::Open(const CocoSelection& selection) {
  FF_ASSIGN_OR_RETURN(const auto source, OpenFile(selection.annotations));
  absl::StatusOr<CocoImages> images = Read(*source, selection);
  if (!absl::IsInvalidArgument(images.status())) return images;
  return Marked(images.status(), Mark::kBadAnnotations, CauseOf(images.status(), source->name()));
}

absl::StatusOr<CocoImages> CocoImages::Read(const ByteSource& source,
                                            const CocoSelection& selection) {
  CocoImages images;
  FF_ASSIGN_OR_RETURN(images.file_, ParseCocoFile(source));
  images.root_ = selection.root;
  images.allow_truncated_ = selection.allow_truncated;
  FF_RETURN_IF_ERROR(WithContext(images.AssignLabels(selection.classes), source.name()));
  FF_RETURN_IF_ERROR(WithContext(images.Filter(selection), source.name()));
  return images;
}

absl::Status CocoImages::AssignLabels(const std::vector<std::string>& classes) {
  labels_.resize(file_.categories.size());
  if (classes.empty()) std::iota(labels_.begin(), labels_.end(), 1);
  std::vector<std::string> names;
  for (const CocoFile::Category& category : file_.categories)
    names.push_back(Composed(category.name));
  for (int32_t label = 1; const std::string& spelling : classes) {
    const std::string name = Composed(spelling);
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
      return InvalidArgument("it has no category '", name, "'", Suggest(name, names));
    if (std::ranges::count(names, name) > 1)
      return InvalidArgument("several categories are called '", name,
                             "', so `classes` cannot tell them apart");
    if (std::exchange(labels_[found - names.begin()], label++) != 0)
      return InvalidArgument("`classes` has '", name, "' twice");
  }
  return absl::OkStatus();
}

absl::Status CocoImages::Filter(const CocoSelection& selection) {
  using Keep = CocoSelection::Keep;
  int64_t unannotated = 0;
  int64_t without_objects = 0;
  int64_t small = 0;
  for (int32_t number = 0; number < std::ssize(file_.images); ++number) {
    const std::span annotations = file_.AnnotationsOf(number);
    const auto is_object = [&](const CocoFile::Annotation& annotation) {
      return IsObject(annotation);
    };
    if (selection.keep != Keep::kAll && annotations.empty()) {
      ++unannotated;
      continue;
    }
    if (selection.keep == Keep::kWithObjects && std::ranges::none_of(annotations, is_object)) {
      ++without_objects;
      continue;
    }
    CocoFile::Image& image = file_.images[number];
    const auto at_image = [&](const absl::Status& status, std::string_view note = "") {
      return status.ok() ? status
                         : WithContext(status, absl::StrCat(RecordName("images", image.record,
                                                                       file_.image_ids[number]),
                                                            note));
    };
    if (image.size == Size()) {
      const auto pixels = OpenImage(JoinPath(root_, file_.file_names[number]));
      FF_RETURN_IF_ERROR(
          at_image(pixels.status(), " has no width and height, and its file cannot tell them"));
      image.size = (*pixels)->frame_size();
    }
    FF_RETURN_IF_ERROR(at_image(CheckFrameSize(image.size.height, image.size.width)));
    if (std::min(image.size.height, image.size.width) < selection.min_size) {
      ++small;
      continue;
    }
    for (const CocoFile::Annotation& annotation : annotations) {
      if (selection.with_masks && IsObject(annotation))
        FF_RETURN_IF_ERROR(file_.CheckMask(annotation, image.size));
    }
    kept_.push_back(number);
  }
  if (!kept_.empty()) return absl::OkStatus();
  return InvalidArgument(
      "none of its ", file_.images.size(), " images is left: ", unannotated,
      " have no annotation, ", without_objects,
      " have only crowds, other classes, or boxes that are ignored or under a pixel, and ", small,
      " have a side under ", selection.min_size, " pixels",
      file_.has_annotations ? "" : "; a file without annotations needs test_mode");
}

std::vector<CocoFile::Category> CocoImages::Categories() const {
  std::vector<CocoFile::Category> categories(labels_.size() - std::ranges::count(labels_, 0));
  for (size_t i = 0; i < labels_.size(); ++i) {
    if (labels_[i] > 0) categories[labels_[i] - 1] = file_.categories[i];
  }
  return categories;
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

absl::StatusOr<Picture> CocoImages::PictureOf(int64_t index, bool bgr) const {
  const std::string path = PathOf(index);
  const Size stated = ImageAt(index).size;
  Size found;
  // Where only the stored size fits, the annotations were drawn without regard to the EXIF tag.
  for (const bool upright : {true, false}) {
    FF_ASSIGN_OR_RETURN(auto pixels, OpenImage(path, {.bgr = bgr,
                                                      .alpha = ImageOptions::Alpha::kDrop,
                                                      .exif_orientation = upright,
                                                      .allow_truncated = allow_truncated_,
                                                      .opencv_cmyk = true}));
    found = pixels->frame_size();
    if (found == stated) return Picture::Images(std::move(pixels));
  }
  return DataLoss(path, ": it is ", found.width, "x", found.height, ", but ",
                  RecordName("images", ImageAt(index).record, IdOf(index)), " of ", file_.name,
                  " says ", stated.width, "x", stated.height);
}

absl::StatusOr<Picture> CocoImages::MasksOf(int64_t index) const {
  std::vector<kernels::Runs> masks;
  for (const CocoFile::Annotation& annotation : AnnotationsOf(index)) {
    if (!IsObject(annotation)) continue;
    FF_ASSIGN_OR_RETURN(masks.emplace_back(), file_.MaskOf(annotation, ImageAt(index).size));
  }
  return MaskPicture(std::move(masks), ImageAt(index).size);
}

std::vector<uint8_t> CocoImages::AspectGroups() const {
  std::vector<uint8_t> groups;
  for (const int32_t number : kept_)
    groups.push_back(
        AspectGroup(file_.images[number].size.height, file_.images[number].size.width));
  return groups;
}

}  // namespace framefeed::internal

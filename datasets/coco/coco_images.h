#pragma once

#include <array>
#include <string>
#include <vector>

#include "framefeed/core/data/picture.h"
#include "framefeed/datasets/coco/coco_labels.h"
#include "framefeed/datasets/coco/coco_parser.h"
#include "framefeed/io/byte_source.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

struct CocoSelection {
  enum class Keep { kWithObjects, kAnnotated, kAll };
  enum class Canvas { kAuto, kUpright, kStored };  // As in CocoOptions.

  std::string annotations;
  std::string root;
  std::vector<std::string> classes = {"as_listed"};  // As in CocoOptions.
  Keep keep = Keep::kWithObjects;
  int min_size = 32;
  bool with_masks = true;  // Then their run lengths are checked at once.
  bool allow_truncated = false;
  CocoNeeds needs = CocoNeeds::kMasks;
  Canvas drawn_on = Canvas::kAuto;
  CocoCrowds crowds = CocoCrowds::kAuto;
  Resources resources = {};
};

// The images of a COCO file that pass the filters, in its order, with labels from 1.
class CocoImages {
 public:
  struct Objects {
    std::vector<std::array<double, 4>> boxes;  // x, y, width, height.
    std::vector<int64_t> labels;
    std::vector<std::array<double, 4>> crowds;
  };

  static absl::StatusOr<CocoImages> Open(const CocoSelection& selection);

  const CocoFile& file() const { return file_; }
  // The categories of labels 1, 2 and so on.
  std::vector<CocoFile::Category> Categories() const;

  int64_t size() const { return std::ssize(kept_); }
  // These take an index from 0 to below size().
  const CocoFile::Image& ImageAt(int64_t index) const { return file_.images[kept_[index]]; }
  std::string_view IdOf(int64_t index) const { return file_.image_ids[kept_[index]]; }
  std::string_view FileNameOf(int64_t index) const { return file_.file_names[kept_[index]]; }
  std::string PathOf(int64_t index) const { return JoinPath(selection_.root, FileNameOf(index)); }
  // All of them, also those that are no objects.
  std::span<const CocoFile::Annotation> AnnotationsOf(int64_t index) const {
    return file_.AnnotationsOf(kept_[index]);
  }
  Objects ObjectsOf(int64_t index) const;
  // Decoded as OpenCV does, and of the size that the file gives. Only if `drawn_on` says which way
  // up it is may its sides be swapped.
  absl::StatusOr<Picture> PictureOf(int64_t index, bool bgr) const;
  // One for each object, of its picture's size. That is by default the one that the file gives.
  absl::StatusOr<Picture> MasksOf(int64_t index, std::optional<Size> size = {}) const;

  std::vector<uint8_t> AspectGroups() const;

  bool IsObject(const CocoFile::Annotation& annotation) const {
    return Counts(annotation) && !annotation.crowd;
  }
  const CocoSelection& selection() const { return selection_; }

 private:
  static absl::StatusOr<CocoImages> Read(const ByteSource& source, const CocoSelection& selection);
  absl::Status Filter();
  // Takes the size from the image where the file gives none.
  absl::Status CompleteSize(int32_t number);
  absl::StatusOr<std::shared_ptr<const PixelSource>> OpenAsDrawn(int64_t index, bool bgr) const;
  bool Counts(const CocoFile::Annotation& annotation) const {
    return annotation.usable() && labels_[annotation.category] > 0;
  }

  CocoFile file_;
  CocoSelection selection_;
  std::vector<int32_t> labels_;  // By category; 0 for one that is left out.
  std::vector<int32_t> kept_;
};

}  // namespace framefeed::internal

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framefeed/core/data/picture.h"
#include "framefeed/datasets/coco/coco_labels.h"
#include "framefeed/datasets/youtube_vis/vis_file.h"
#include "framefeed/decode/image_decoder.h"

namespace framefeed::internal {

// The members are as the keys of YouTubeVisOptions.
struct VisSelection {
  std::string annotations;
  std::optional<std::string> root;
  std::vector<std::string> classes;
  CocoCrowds crowds = CocoCrowds::kAuto;
  bool needs_annotations = true;
  bool needs_masks = true;
  bool check_masks_first = true;
  bool keep_empty = false;
  bool allow_truncated = false;
  std::optional<bool> exif_orientation;
  Resources resources = {};
};

// The videos of a YouTube-VIS file that pass the filters, in its order. Each has a size, and a
// track has a box wherever it has a mask.
class VisVideos {
 public:
  using Annotation = VisFile::Annotation;

  static absl::StatusOr<VisVideos> Open(VisSelection selection);

  const VisFile& file() const { return file_; }
  const VisSelection& selection() const { return selection_; }
  // The categories of labels 1, 2 and so on.
  std::vector<CocoFile::Category> Categories() const;
  // From 1. It is 0 for a track that is ignored or whose class is left out.
  int32_t LabelOf(const Annotation& track) const {
    return track.ignored ? 0 : labels_[track.category];
  }

  int64_t size() const { return std::ssize(kept_); }
  // These take an index from 0 to below size().
  Size SizeOf(int64_t index) const { return file_.records.images[kept_[index]].size; }
  int64_t LengthOf(int64_t index) const { return file_.LengthOf(kept_[index]); }
  std::string_view IdOf(int64_t index) const { return file_.records.image_ids[kept_[index]]; }
  std::string RecordOf(int64_t index) const { return file_.NameOfVideo(kept_[index]); }
  std::string PathOf(int64_t index, int64_t frame) const;
  // All of them, also those without a label.
  std::span<const Annotation> TracksOf(int64_t index) const {
    return file_.records.AnnotationsOf(kept_[index]);
  }
  // `frames` holds `clips` equally long clips. They must have the size that the file gives.
  absl::StatusOr<Picture> ClipOf(int64_t index, const std::vector<int64_t>& frames,
                                 int clips) const;

  ImageOptions Decoding(bool upright) const;

 private:
  absl::Status Read(const ByteSource& source);
  absl::Status Filter();
  // Takes the size from the first frame where the file gives none.
  absl::Status CompleteSize(int32_t video);
  // Checks a track's masks, and gives it the box around its mask in a frame where it has none.
  absl::Status CompleteTrack(const Annotation& track);
  absl::Status CheckThatBoxesAreNoCorners() const;

  VisSelection selection_;
  std::string root_;
  VisFile file_;
  std::vector<int32_t> labels_;  // By category.
  std::vector<int32_t> kept_;
};

}  // namespace framefeed::internal

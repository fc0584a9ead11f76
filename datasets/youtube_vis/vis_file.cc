#include "framefeed/datasets/youtube_vis/vis_file.h"

#include "framefeed/core/status.h"
#include "framefeed/datasets/youtube_vis/packed_numbers.h"

namespace framefeed::internal {

std::string VisFile::NameOfVideo(int64_t video) const {
  return RecordName("videos", records.images[video].record, records.image_ids[video]);
}

std::string VisFile::NameOf(const Annotation& annotation) const {
  return RecordName("annotations", annotation.record, records.annotation_ids[annotation.record]);
}

absl::Status VisFile::CheckMask(const Annotation& annotation, int64_t frame) const {
  const Instance& instance = TrackOf(annotation).frames[frame];
  const bool fits =
      instance.fills_run_size && instance.run_size == records.images[annotation.image].size;
  return !instance.run_size || fits ? absl::OkStatus() : MaskOf(annotation, frame).status();
}

absl::StatusOr<kernels::Runs> VisFile::MaskOf(const Annotation& annotation, int64_t frame) const {
  const Track& track = TrackOf(annotation);
  const Instance& instance = track.frames[frame];
  const std::vector<int32_t> numbers =
      Unpacked(std::string_view(track.masks).substr(instance.mask_begin, instance.mask_bytes));
  absl::StatusOr<kernels::Runs> runs =
      CocoMask{numbers, instance.run_size}.Runs(records.images[annotation.image].size);
  if (runs.ok()) return runs;
  return WithContext(runs.status(), absl::StrCat(records.name, ": ", NameOf(annotation),
                                                 ", segmentations: frame ", frame));
}

}  // namespace framefeed::internal

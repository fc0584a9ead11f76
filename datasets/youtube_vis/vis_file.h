#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "framefeed/datasets/coco/coco_file.h"

namespace framefeed::internal {

// A file in YouTube-VIS's format. It is COCO's, except that an image is a whole video, and an
// annotation is a track with a box and a mask for each of that video's frames.
struct VisFile {
  using Annotation = CocoFile::Annotation;

  // A track in one frame.
  struct Instance {
    bool is_shown() const { return box[2] >= 1 && box[3] >= 1; }

    CocoBox box = {};
    std::optional<Size> run_size;  // As in CocoMask.
    uint32_t mask_begin = 0;       // In its track's `masks`.
    uint32_t mask_bytes = 0;
    // Whether its run lengths total the size that it states, so that a check need not unpack them.
    bool fills_run_size = false;
  };

  struct Track {
    std::vector<Instance> frames;
    std::string masks;  // Packed numbers.
  };

  // A video is a place in `records.images`.
  int64_t LengthOf(int64_t video) const { return frame_starts[video + 1] - frame_starts[video]; }
  std::string_view FrameNameOf(int64_t video, int64_t frame) const {
    return frame_names[frame_starts[video] + frame];
  }
  const Track& TrackOf(const Annotation& annotation) const { return tracks[annotation.record]; }

  // Such as "videos[3] (id 4)" and "annotations[3] (id 17)".
  std::string NameOfVideo(int64_t video) const;
  std::string NameOf(const Annotation& annotation) const;

  // These expect the size that `records` has for the annotation's video. Errors name the annotation
  // and the frame.
  absl::Status CheckMask(const Annotation& annotation, int64_t frame) const;
  absl::StatusOr<kernels::Runs> MaskOf(const Annotation& annotation, int64_t frame) const;

  // The ids, sizes, categories and flags. A video's file name is that of its first frame.
  CocoFile records;
  StringColumn frame_names;
  // Each video's first row of `frame_names`, and then the number of all.
  std::vector<int64_t> frame_starts = {0};
  std::vector<Track> tracks;  // By an annotation's record.
};

}  // namespace framefeed::internal

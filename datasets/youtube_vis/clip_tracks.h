#pragma once

#include <cstdint>
#include <span>

#include "framefeed/core/data/sample.h"
#include "framefeed/datasets/youtube_vis/vis_videos.h"

namespace framefeed::internal {

// The members are as the keys of YouTubeVisOptions.
struct TrackFields {
  bool with_mask = true;
  bool with_crowd = true;
  int first_label = 1;
};

// Adds `boxes`, `masks`, `labels`, `track_ids` and `crowd_boxes` for the picture `video`, with the
// tracks that any of `frames` shows. Those are `clips` equally long clips of the video `index`.
absl::Status AddTracks(const VisVideos& videos, int64_t index, std::span<const int64_t> frames,
                       int clips, const TrackFields& wanted, Sample& sample);

}  // namespace framefeed::internal

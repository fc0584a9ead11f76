#include "framefeed/datasets/youtube_vis/clip_tracks.h"

#include <algorithm>
#include <set>
#include <utility>

#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/datasets/coco/mask_pixels.h"

namespace framefeed::internal {

namespace {

using Tracks = std::vector<const VisFile::Annotation*>;

constexpr char kGroup[] = "boxes";

// The annotations' ids tell a video's tracks apart only if they are distinct whole numbers.
bool HaveOwnNumbers(const VisFile& file, std::span<const VisFile::Annotation> tracks) {
  std::set<int64_t> numbers;
  return std::ranges::all_of(tracks, [&](const VisFile::Annotation& track) {
    const std::optional<int64_t> number = NumberOfId(file.records.annotation_ids[track.record]);
    return number && numbers.insert(*number).second;
  });
}

Boxes BoxesOf(const VisFile& file, const Tracks& tracks, std::span<const int64_t> frames, Axes axes,
              std::string group) {
  Boxes boxes = {"video", {}, std::move(group)};
  boxes.axes = axes;
  for (const int64_t frame : frames) {
    for (const VisFile::Annotation* track : tracks) {
      const VisFile::Instance& instance = file.TrackOf(*track).frames[frame];
      const auto [x, y, width, height] = instance.is_shown() ? instance.box : CocoBox();
      boxes.corners.push_back({static_cast<float>(x), static_cast<float>(y),
                               static_cast<float>(x + width), static_cast<float>(y + height)});
    }
  }
  return boxes;
}

absl::StatusOr<std::vector<kernels::Runs>> RunsOf(const VisFile& file, const Tracks& tracks,
                                                  std::span<const int64_t> frames) {
  std::vector<kernels::Runs> masks;
  for (const int64_t frame : frames) {
    for (const VisFile::Annotation* track : tracks) {
      FF_ASSIGN_OR_RETURN(masks.emplace_back(), file.MaskOf(*track, frame));
    }
  }
  return masks;
}

Rows RowsOf(const std::vector<int64_t>& numbers, bool are_classes) {
  return {{"video", kGroup, {.objects = true}, are_classes},
          Tensor::Of(numbers, {std::ssize(numbers)})};
}

}  // namespace

absl::Status AddTracks(const VisVideos& videos, int64_t index, std::span<const int64_t> frames,
                       int clips, const TrackFields& wanted, Sample& sample) {
  const VisFile& file = videos.file();
  const std::span<const VisFile::Annotation> all = videos.TracksOf(index);
  if (std::ssize(all) * std::ssize(frames) > limits::kRequestFrames) {
    return LimitExceeded(all.size(), " tracks in ", frames.size(),
                         " frames are beyond the limit of ", limits::kRequestFrames, " boxes");
  }
  const bool has_own_numbers = HaveOwnNumbers(file, all);
  Tracks objects;
  Tracks crowds;
  std::vector<int64_t> labels;
  std::vector<int64_t> ids;
  for (const VisFile::Annotation& track : all) {
    const auto shows = [&](int64_t frame) { return file.TrackOf(track).frames[frame].is_shown(); };
    if (videos.LabelOf(track) == 0 || std::ranges::none_of(frames, shows)) continue;
    (track.crowd ? crowds : objects).push_back(&track);
    if (track.crowd) continue;
    labels.push_back(videos.LabelOf(track) - 1 + wanted.first_label);
    const std::optional<int64_t> id = NumberOfId(file.records.annotation_ids[track.record]);
    ids.push_back(has_own_numbers && id ? *id : int64_t{track.record});
  }

  const int64_t length = std::ssize(frames) / clips;
  Axes axes = {.frames = length, .objects = true};
  if (clips > 1) axes.views = clips;
  sample.fields["boxes"] = BoxesOf(file, objects, frames, axes, kGroup);
  sample.fields["labels"] = RowsOf(labels, /*are_classes=*/true);
  sample.fields["track_ids"] = RowsOf(ids, /*are_classes=*/false);
  if (wanted.with_crowd) sample.fields["crowd_boxes"] = BoxesOf(file, crowds, frames, axes, {});
  if (!wanted.with_mask) return absl::OkStatus();
  FF_ASSIGN_OR_RETURN(std::vector<kernels::Runs> masks, RunsOf(file, objects, frames));
  sample.fields["masks"] = Masks{{"video", kGroup, {.frames = length, .objects = true}},
                                 MaskPicture(std::move(masks), videos.SizeOf(index), clips)};
  return absl::OkStatus();
}

}  // namespace framefeed::internal

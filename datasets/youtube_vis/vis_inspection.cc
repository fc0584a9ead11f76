#include "framefeed/datasets/youtube_vis/vis_inspection.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_join.h"
#include "framefeed/core/status.h"
#include "framefeed/datasets/inspection.h"

namespace framefeed::internal {
namespace {

using Kind = Finding::Kind;

absl::Status InspectFrame(const VisVideos& videos, int64_t index, int64_t frame,
                          Findings& findings) {
  const std::string path = videos.PathOf(index, frame);
  const bool upright = videos.selection().exif_orientation.value_or(true);
  FF_ASSIGN_OR_RETURN(const std::optional<Size> size,
                      InspectImage(path, videos.Decoding(upright), findings));
  if (!size) return absl::OkStatus();
  const absl::Status fault = videos.ClipOf(index, {frame}, /*clips=*/1).status();
  if (fault.ok() || !BlamesTheFile(fault)) return fault;
  if (absl::IsInvalidArgument(fault)) {
    findings.push_back({Kind::kAmbiguous, path, CauseOf(fault, path),
                        "try either with `framefeed preview`, and keep the one that fits"});
  } else {
    findings.push_back(
        {Kind::kSizeMismatch, path,
         SizesDiffer(*size, videos.RecordOf(index) + " says", videos.SizeOf(index)),
         "use the frame that was annotated, or correct the video's width, height and annotations"});
  }
  return absl::OkStatus();
}

// A fault is usually in many of a track's frames, so only the first frame of each is reported.
void InspectTrack(const VisVideos& videos, const VisFile::Annotation& track, Size size,
                  Findings& findings) {
  const VisFile& file = videos.file();
  std::map<std::string, Finding> by_remedy;
  const auto note = [&](std::string message, const char* remedy, bool is_warning = true) {
    by_remedy.try_emplace(remedy, Finding{Kind::kBadAnnotation, file.records.name,
                                          std::move(message), remedy, is_warning});
  };
  const std::vector<VisFile::Instance>& frames = file.TrackOf(track).frames;
  if (track.ignored) {
    note(file.NameOf(track) + ": it is marked ignore, so it is left out",
         "to use it, remove that mark");
  } else if (videos.LabelOf(track) > 0 &&
             std::ranges::none_of(frames, &VisFile::Instance::is_shown)) {
    note(file.NameOf(track) + ": no frame shows it", "correct or remove the annotation");
  }
  const bool uses_masks = videos.selection().needs_masks && !track.crowd;
  for (int64_t frame = 0; videos.LabelOf(track) > 0 && frame < std::ssize(frames); ++frame) {
    const VisFile::Instance& instance = frames[frame];
    const auto box = [&] {
      return absl::StrCat(file.NameOf(track), ", bboxes: frame ", frame, ": [",
                          absl::StrJoin(instance.box, ", "), "] ");
    };
    if (!instance.is_shown() && instance.box != CocoBox()) {
      note(box() + "is under a pixel wide or high, so the object counts as absent",
           "correct the box, or make it null");
    } else if (!BoxLiesIn(instance.box, size)) {
      note(absl::StrCat(box(), "reaches outside its ", size.width, "x", size.height, " frame"),
           "write boxes as x, y, width and height, and clip them to the frame");
    }
    const absl::StatusOr<kernels::Runs> mask = file.MaskOf(track, frame);
    if (!mask.ok()) {
      note(CauseOf(mask.status(), file.records.name), kEncodeAgain, !uses_masks);
    } else if (uses_masks && instance.is_shown() && instance.mask_bytes > 0 && mask->empty()) {
      note(absl::StrCat(file.NameOf(track), ", segmentations: frame ", frame,
                        ": it covers no pixel, though the frame has a box"),
           "write each polygon as one flat list of x and y in pixels, with at least three corners");
    }
  }
  for (auto& [remedy, finding] : by_remedy) findings.push_back(std::move(finding));
}

}  // namespace

absl::Status InspectVisVideo(const VisVideos& videos, int64_t index, Findings& findings) {
  for (int64_t frame = 0; frame < videos.LengthOf(index); ++frame)
    FF_RETURN_IF_ERROR(InspectFrame(videos, index, frame, findings));
  for (const VisFile::Annotation& track : videos.TracksOf(index))
    InspectTrack(videos, track, videos.SizeOf(index), findings);
  return absl::OkStatus();
}

}  // namespace framefeed::internal

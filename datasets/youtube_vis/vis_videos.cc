#include "framefeed/datasets/youtube_vis/vis_videos.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/core/status_marks.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/annotated_image.h"
#include "framefeed/datasets/coco/corner_check.h"
#include "framefeed/datasets/inspection.h"
#include "framefeed/datasets/youtube_vis/vis_parser.h"
#include "framefeed/decode/frame_folder_reader.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

namespace {

// From 2021 on, YouTube-VIS has a split's frames in JPEGImages, beside its JSON file.
std::string DefaultRoot(const VisSelection& selection, std::string_view first_frame) {
  const std::string beside = ParentPath(selection.annotations);
  const std::string images = JoinPath(beside, "JPEGImages");
  const bool lacks_that_folder = !first_frame.starts_with("JPEGImages/");
  return lacks_that_folder && IsFolder(images, selection.resources).value_or(false) ? images
                                                                                    : beside;
}

// Four zeros if there are no runs.
CocoBox BoxAround(const kernels::Runs& runs, int height) {
  if (runs.empty()) return {};
  int top = height;
  int bottom = 0;
  for (const auto [begin, end] : runs) {
    const bool spans_columns = begin / height != (end - 1) / height;
    top = std::min(top, spans_columns ? 0 : begin % height);
    bottom = std::max(bottom, spans_columns ? height : (end - 1) % height + 1);
  }
  const int left = runs.front().begin / height;
  const int right = (runs.back().end - 1) / height + 1;
  return {static_cast<double>(left), static_cast<double>(top), static_cast<double>(right - left),
          static_cast<double>(bottom - top)};
}

}  // namespace

absl::StatusOr<VisVideos> VisVideos::Open(VisSelection selection) {
  FF_ASSIGN_OR_RETURN(const auto source, OpenFile(selection.annotations));
  VisVideos videos;
  videos.selection_ = std::move(selection);
  const absl::Status status = videos.Read(*source);
  if (status.ok()) return videos;
  return absl::IsInvalidArgument(status) ? Marked(status, Mark::kBadAnnotations, source->name())
                                         : status;
}

absl::Status VisVideos::Read(const ByteSource& source) {
  FF_ASSIGN_OR_RETURN(file_, ParseVisFile(source, selection_.needs_annotations));
  if (file_.records.images.empty()) return InvalidArgument(source.name(), ": it lists no video");
  root_ = selection_.root ? *selection_.root : DefaultRoot(selection_, file_.frame_names[0]);
  FF_ASSIGN_OR_RETURN(
      labels_, WithContext(LabelsOfCategories(file_.records, selection_.classes), source.name()));
  FF_RETURN_IF_ERROR(SettleCrowds(selection_.crowds, file_.records));
  FF_RETURN_IF_ERROR(WithContext(Filter(), source.name()));
  return CheckThatBoxesAreNoCorners();
}

absl::Status VisVideos::CompleteSize(int32_t video) {
  Size& size = file_.records.images[video].size;
  const std::string record = file_.NameOfVideo(video);
  if (size == Size()) {
    FF_ASSIGN_OR_RETURN(
        size, WithContext(SizeOfImage(JoinPath(root_, file_.FrameNameOf(video, 0)),
                                      Decoding(selection_.exif_orientation.value_or(true))),
                          record + " has no width and height, and its frames cannot tell them"));
  }
  return WithContext(CheckFrameSize(size.height, size.width), record);
}

absl::Status VisVideos::CompleteTrack(const Annotation& track) {
  const int height = file_.records.images[track.image].size.height;
  const bool checks_masks = selection_.needs_masks && selection_.check_masks_first && !track.crowd;
  std::vector<VisFile::Instance>& frames = file_.tracks[track.record].frames;
  for (int64_t frame = 0; frame < std::ssize(frames); ++frame) {
    VisFile::Instance& instance = frames[frame];
    if (instance.is_shown()) {
      if (checks_masks) FF_RETURN_IF_ERROR(file_.CheckMask(track, frame));
    } else if (instance.mask_bytes > 0) {
      FF_ASSIGN_OR_RETURN(const kernels::Runs mask, file_.MaskOf(track, frame));
      if (!mask.empty()) instance.box = BoxAround(mask, height);
    }
  }
  return absl::OkStatus();
}

absl::Status VisVideos::Filter() {
  const CocoFile& records = file_.records;
  int64_t empty = 0;
  for (int32_t video = 0; video < std::ssize(records.images); ++video) {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    if (const absl::Status fault = CompleteSize(video); !fault.ok()) {
      FF_RETURN_IF_ERROR(UnlessChecking(fault, records.name, "correct or remove this record"));
      continue;
    }
    bool has_objects = false;
    for (const Annotation& track : records.AnnotationsOf(video)) {
      if (LabelOf(track) == 0) continue;
      FF_RETURN_IF_ERROR(UnlessChecking(CompleteTrack(track), records.name, kEncodeAgain));
      if (!track.crowd &&
          std::ranges::any_of(file_.TrackOf(track).frames, &VisFile::Instance::is_shown))
        has_objects = true;
    }
    if (has_objects || selection_.keep_empty) {
      kept_.push_back(video);
    } else {
      ++empty;
    }
  }
  const std::string reason =
      absl::StrCat(empty, " of its ", records.images.size(),
                   " videos have no track, or only crowds, ignored ones and other classes");
  if (kept_.empty()) {
    return InvalidArgument(
        "no video is left: ", reason,
        records.annotations.empty() ? "; a file without annotations needs test_mode" : "");
  }
  if (empty > 0) {
    Warn({Warning::Kind::kLeftOut, records.name, reason + ", and are left out",
          "to keep them, set keep_empty"});
  }
  return absl::OkStatus();
}

absl::Status VisVideos::CheckThatBoxesAreNoCorners() const {
  CornerCheck check;
  for (int64_t index = 0; index < size(); ++index) {
    for (const Annotation& track : TracksOf(index)) {
      for (const VisFile::Instance& instance : file_.TrackOf(track).frames) {
        if (instance.is_shown() && !check.Add(instance.box, SizeOf(index))) return absl::OkStatus();
      }
    }
  }
  return check.RefuseIfCorners(file_.records.name);
}

std::vector<CocoFile::Category> VisVideos::Categories() const {
  return CategoriesInOrder(file_.records, labels_);
}

std::string VisVideos::PathOf(int64_t index, int64_t frame) const {
  return JoinPath(root_, file_.FrameNameOf(kept_[index], frame));
}

ImageOptions VisVideos::Decoding(bool upright) const {
  return {.alpha = ImageOptions::Alpha::kDrop,
          .exif_orientation = upright,
          .allow_truncated = selection_.allow_truncated,
          .resources = selection_.resources};
}

absl::StatusOr<Picture> VisVideos::ClipOf(int64_t index, const std::vector<int64_t>& frames,
                                          int clips) const {
  std::vector<std::string> paths;
  for (const int64_t frame : frames) paths.push_back(PathOf(index, frame));
  const CocoFile::Image& video = file_.records.images[kept_[index]];
  bool upright = selection_.exif_orientation.value_or(true);
  if (!selection_.exif_orientation) {
    const auto stated_size = [&] {
      return video.states_size ? std::optional(video.size) : std::nullopt;
    };
    FF_ASSIGN_OR_RETURN(const AnnotatedImage first,
                        OpenAsAnnotated(paths[0], Decoding(true), stated_size,
                                        "set exif_orientation to true or false"));
    upright = first.upright;
  }
  FF_ASSIGN_OR_RETURN(Picture clip, DeferFrameFiles(paths, clips, Decoding(upright)));
  if (clip.size() == video.size) return clip;
  return DataLoss(
      paths[0], ": ",
      SizesDiffer(clip.size(), absl::StrCat(RecordOf(index), " of ", file_.records.name, " says"),
                  video.size));
}

}  // namespace framefeed::internal

#include "framefeed/datasets/video_clips/video_rows.h"

#include <memory>

#include "framefeed/core/config/unused_options.h"
#include "framefeed/core/status.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/clip_fields.h"
#include "framefeed/datasets/inspection.h"
#include "framefeed/datasets/video_clips/video_inspection.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/tar/tar_file.h"

namespace framefeed::internal {
namespace {

// What is wrong with a video as a whole, which all of its rows share.
struct Inspected {
  int64_t bytes() const { return 512 * (1 + std::ssize(findings)); }
  Findings findings;
};

}  // namespace

absl::Status VideoRows::CheckOptions(std::string_view component) const {
  const auto all_rows = [&](bool are_videos) {
    for (int64_t row = 0; row < files_.size(); ++row) {
      if (IsVideoName(files_.table().paths[row]) != are_videos) return false;
    }
    return are_videos || IsFolder(files_.PathOf(0), files_.resources()).value_or(false);
  };
  for (const std::string_view key : settings_.keys_for_videos) {
    const bool keeps_tar_tables = key == "index_cache" && TarPath::Of(files_.PathOf(0));
    if (!keeps_tar_tables && all_rows(/*are_videos=*/false))
      WarnOfUnusedOption(component, key, "on folders of frames");
  }
  if (settings_.frame_folder_fps && all_rows(/*are_videos=*/true))
    WarnOfUnusedOption(component, "frame_folder_fps", "on video files");
  if (files_.ignores_columns()) WarnOfUnusedOption(component, "columns", "without list");
  return CheckFirstFolderForRate();
}

bool VideoRows::IsPhoto(int64_t row) const {
  return settings_.opening.photos && IsPhotoName(files_.table().paths[row]);
}

absl::StatusOr<OpenedFrames> VideoRows::Open(int64_t row) const {
  OpenedFrames::Options opening = settings_.opening;
  opening.folder_fps = FolderRateOf(row).value_or(opening.folder_fps);
  FF_ASSIGN_OR_RETURN(auto opened, OpenedFrames::Of(files_.PathOf(row), opening));
  if (!opened.video && LacksFolderRate(row)) FF_RETURN_IF_ERROR(RefuseWithoutRate(row));
  FF_RETURN_IF_ERROR(TimesOf(row).CheckIsNotCutYet(*opened.frames));
  return opened;
}

absl::StatusOr<Sample> VideoRows::SampleOf(int64_t row, const OpenedFrames& opened,
                                           const std::vector<int64_t>& frames, int clips) const {
  Sample sample;
  const bool has_rate = opened.video || (!IsPhoto(row) && FolderRateOf(row));
  FF_RETURN_IF_ERROR(AddClip(*opened.frames, frames, clips, sample, has_rate));
  if (settings_.audio) {
    FF_ASSIGN_OR_RETURN(sample.fields["audio"],
                        ReadClipAudio(opened, frames, clips, *settings_.audio));
  }
  FF_RETURN_IF_ERROR(files_.Describe(row, sample));
  sample.meta["video_path"] = files_.PathOf(row);
  if (opened.video || FolderRateOf(row) || !files_.table().times_are_frames) {
    const TimeSpan time = TimesOf(row).In(*opened.frames);
    if (!files_.table().starts.empty()) sample.meta["start_sec"] = time.start;
    if (!files_.table().ends.empty()) sample.meta["end_sec"] = time.end;
  }
  return sample;
}

absl::Status VideoRows::Inspect(int64_t row, Findings& findings) const {
  const std::string path = files_.PathOf(row);
  if (IsPhoto(row)) return InspectImage(path, {.resources = files_.resources()}, findings).status();
  const auto source = OpenUnlessFolder(path, files_.resources());
  if (!source.ok()) return NoteUnreadable(path, source.status(), findings);
  const auto inspect = [&]() -> absl::StatusOr<std::shared_ptr<const Inspected>> {
    const auto whole = std::make_shared<Inspected>();
    FF_RETURN_IF_ERROR(*source ? InspectVideo(path, settings_.opening.reading, whole->findings)
                               : InspectFrameFolder(path, files_.resources(), whole->findings));
    return whole;
  };
  const std::string version = *source ? (*source)->version() : "";
  FF_ASSIGN_OR_RETURN(const auto whole, inspected_.Get(absl::StrCat(version, " ", path), inspect));
  findings.insert(findings.end(), whole->findings.begin(), whole->findings.end());
  if (const auto opened = Open(row); opened.ok())
    InspectStretch(*opened->frames, TimesOf(row).In(*opened->frames), findings);
  return absl::OkStatus();
}

std::optional<double> VideoRows::FolderRateOf(int64_t row) const {
  const std::optional<double> own = TimesOf(row).fps();
  return own ? own : settings_.frame_folder_fps;
}

bool VideoRows::LacksFolderRate(int64_t row) const {
  return !IsVideoName(files_.table().paths[row]) && !IsPhoto(row) &&
         (settings_.sampler_counts_seconds || TimesOf(row).counts_seconds()) && !FolderRateOf(row);
}

absl::Status VideoRows::RefuseWithoutRate(int64_t row) const {
  return RefuseToGuess(files_.PathOf(row),
                       absl::StrCat("it is a folder of frames, which has no rate, but ",
                                    settings_.sampler_counts_seconds ? "the sampler" : "its row",
                                    " counts in seconds"),
                       "set frame_folder_fps, or give each row an fps");
}

// Asking about one row finds the usual mistake at once. Open refuses any other.
absl::Status VideoRows::CheckFirstFolderForRate() const {
  const bool has_times = !files_.table().starts.empty() || !files_.table().ends.empty();
  if (!has_times && !settings_.sampler_counts_seconds) return absl::OkStatus();
  for (int64_t row = 0; row < files_.size(); ++row) {
    if (!LacksFolderRate(row)) continue;
    FF_ASSIGN_OR_RETURN(const bool is_folder, IsFolder(files_.PathOf(row), files_.resources()));
    return is_folder ? RefuseWithoutRate(row) : absl::OkStatus();
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal

#include <array>
#include <numeric>
#include <optional>
#include <utility>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/config/unused_options.h"
#include "framefeed/core/shared_cache.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/choose_frames.h"
#include "framefeed/datasets/clip_audio.h"
#include "framefeed/datasets/clip_fields.h"
#include "framefeed/datasets/inspection.h"
#include "framefeed/datasets/video_clips/listed_videos.h"
#include "framefeed/datasets/video_clips/row_times.h"
#include "framefeed/datasets/video_clips/video_clips.pb.h"
#include "framefeed/datasets/video_clips/video_inspection.h"
#include "framefeed/decode/stretch.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/tar/tar_file.h"

namespace framefeed {
namespace {

// Some options are only for video files, and one only for folders of frames.
void WarnOfOptionsForOthers(const VideoClipsOptions& options,
                            const internal::LabelledFiles& files) {
  const auto all_rows = [&](bool are_videos) {
    for (int64_t row = 0; row < files.size(); ++row) {
      if (internal::IsVideoName(files.table().paths[row]) != are_videos) return false;
    }
    return are_videos || IsFolder(files.PathOf(0), files.resources()).value_or(false);
  };
  const std::pair<const char*, bool> for_videos[] = {
      {"index_by_decoding", options.index_by_decoding()},
      {"square_pixels", options.square_pixels()},
      {"stream", options.has_stream()},
      {"index_cache", options.has_index_cache() && !internal::TarPath::Of(files.PathOf(0))}};
  for (const auto& [key, is_set] : for_videos) {
    if (is_set && all_rows(/*are_videos=*/false))
      internal::WarnOfUnusedOption("VideoClips", key, "on folders of frames");
  }
  if (options.has_frame_folder_fps() && all_rows(/*are_videos=*/true))
    internal::WarnOfUnusedOption("VideoClips", "frame_folder_fps", "on video files");
}

bool IsVideoOrPhotoName(std::string_view name) {
  return internal::IsVideoName(name) || internal::IsPhotoName(name);
}

internal::OpenedFrames::Options OpeningOf(const VideoClipsOptions& options,
                                          const Resources& resources) {
  const int64_t index_bytes = int64_t{options.index_memory_mb()} << 20;
  const VideoReaderOptions reading = {
      .threads = 1,  // The loader's threads already fill the cores.
      .stream = options.has_stream() ? options.stream() : -1,
      .tone_map = options.tone_map(),
      .square_pixels = options.square_pixels(),
      .index_by_decoding = options.index_by_decoding(),
      .index_cache =
          std::make_shared<IndexCache>(options.index_cache(), index_bytes, options.open_readers()),
      .resources = resources};
  return {.reading = reading, .photos = options.photos()};
}

internal::ClipsFrom ClipsFromOf(const VideoClipsOptions& options) {
  using internal::ClipsFrom;
  if (!options.has_clips_from()) return ClipsFrom::kUnstated;
  return std::array{ClipsFrom::kVideos, ClipsFrom::kFrameFolders,
                    ClipsFrom::kBoth}[options.clips_from()];
}

class VideoClips final : public internal::ListedVideos {
 public:
  static Registry<Dataset>::Result Create(const VideoClipsOptions& options,
                                          const Resources& resources) {
    FF_ASSIGN_OR_RETURN(auto sampler, Registry<FrameSampler>::Create(options.sampler()));
    internal::Media media = internal::kVideos;
    if (options.photos()) media.is_name = IsVideoOrPhotoName;
    FF_ASSIGN_OR_RETURN(
        auto files, internal::LabelledFiles::Load(options, media, resources, ClipsFromOf(options)));
    WarnOfOptionsForOthers(options, files);
    if (files.ignores_columns())
      internal::WarnOfUnusedOption("VideoClips", "columns", "without list");
    auto clips = std::make_shared<VideoClips>(options, std::move(sampler), std::move(files));
    FF_RETURN_IF_ERROR(clips->CheckFirstFolderForRate());
    return clips;
  }

  VideoClips(const VideoClipsOptions& options, std::shared_ptr<const FrameSampler> sampler,
             internal::LabelledFiles files)
      : ListedVideos(std::move(files)),
        options_(options),
        sampler_(std::move(sampler)),
        sampler_counts_seconds_(internal::CountsSeconds(*sampler_)),
        opening_(OpeningOf(options, this->files().resources())) {
    opening_.reading.resources.frames_vary = internal::DrawsFrames(*sampler_);
  }

  absl::StatusOr<Sample> Load(const Request& request) const override {
    const std::optional<Bucket>& bucket = request.context.bucket;
    return LoadClip(request.index, request.frames_random, bucket ? bucket->num_frames : 0);
  }

  absl::StatusOr<Sample> LoadEveryFrame(const Request& request) const override {
    if (!opening_.reading.resources.frames_vary) return Load(request);
    FF_ASSIGN_OR_RETURN(const auto opened, Open(request.index));
    const TimeSpan time = TimesOf(request.index).In(*opened.frames);
    FF_ASSIGN_OR_RETURN(const auto stretch,
                        internal::Stretch::Of(*opened.frames, time.start, time.end));
    std::vector<int64_t> frames(stretch.extent().frames);
    std::iota(frames.begin(), frames.end(), stretch.first());
    FF_ASSIGN_OR_RETURN(Picture video, opened.frames->Defer(frames));
    return Sample{.fields = {{"video", std::move(video)}}};
  }

  absl::StatusOr<SampleShape> ShapeOf(int64_t index) const override {
    const std::optional<Size> stated = StatedSizeOf(index);
    if (stated && IsPhoto(index)) return SampleShape{*stated};
    if (const std::optional<VideoExtent> extent = StatedExtentOf(index); stated && extent)
      return SampleShape{*stated, sampler_->LongestClipOf(*extent)};
    FF_ASSIGN_OR_RETURN(const auto opened, Open(index));
    const TimeSpan time = TimesOf(index).In(*opened.frames);
    FF_ASSIGN_OR_RETURN(const auto stretch,
                        internal::Stretch::Of(*opened.frames, time.start, time.end));
    return SampleShape{opened.frames->frame_size(),
                       IsPhoto(index) ? 1 : sampler_->LongestClipOf(stretch.extent())};
  }

  absl::Status Inspect(int64_t index, Findings& findings) const override {
    const std::string path = NameOf(index);
    if (IsPhoto(index))
      return internal::InspectImage(path, {.resources = files().resources()}, findings).status();
    const auto source = internal::OpenUnlessFolder(path, files().resources());
    if (!source.ok()) return internal::NoteUnreadable(path, source.status(), findings);
    const auto inspect = [&]() -> absl::StatusOr<std::shared_ptr<const Inspected>> {
      const auto whole = std::make_shared<Inspected>();
      FF_RETURN_IF_ERROR(
          *source ? internal::InspectVideo(path, opening_.reading, whole->findings)
                  : internal::InspectFrameFolder(path, files().resources(), whole->findings));
      return whole;
    };
    const std::string version = *source ? (*source)->version() : "";
    FF_ASSIGN_OR_RETURN(const auto whole,
                        inspected_.Get(absl::StrCat(version, " ", path), inspect));
    findings.insert(findings.end(), whole->findings.begin(), whole->findings.end());
    if (const auto opened = Open(index); opened.ok())
      internal::InspectStretch(*opened->frames, TimesOf(index).In(*opened->frames), findings);
    return absl::OkStatus();
  }

 private:
  // What is wrong with a video as a whole, which all of its rows share.
  struct Inspected {
    int64_t bytes() const { return 512 * (1 + std::ssize(findings)); }
    Findings findings;
  };

  bool IsPhoto(int64_t index) const {
    return options_.photos() && internal::IsPhotoName(files().table().paths[index]);
  }

  internal::RowTimes TimesOf(int64_t index) const { return {files(), index}; }

  // Of the row's frames, if they are images in a folder.
  std::optional<double> FolderRateOf(int64_t index) const {
    if (const std::optional<double> own = TimesOf(index).fps()) return own;
    if (options_.has_frame_folder_fps()) return options_.frame_folder_fps();
    return std::nullopt;
  }

  // Whether the row would need a rate that nobody has stated, if it is a folder.
  bool LacksFolderRate(int64_t index) const {
    return !internal::IsVideoName(files().table().paths[index]) && !IsPhoto(index) &&
           (sampler_counts_seconds_ || TimesOf(index).counts_seconds()) && !FolderRateOf(index);
  }

  absl::Status RefuseWithoutRate(int64_t index) const {
    return internal::RefuseToGuess(
        NameOf(index),
        absl::StrCat("it is a folder of frames, which has no rate, but ",
                     sampler_counts_seconds_ ? "the sampler" : "its row", " counts in seconds"),
        "set frame_folder_fps, or give each row an fps");
  }

  // Asking about one row finds the usual mistake at once. Open refuses any other.
  absl::Status CheckFirstFolderForRate() const {
    const bool has_times = !files().table().starts.empty() || !files().table().ends.empty();
    if (!has_times && !sampler_counts_seconds_) return absl::OkStatus();
    for (int64_t index = 0; index < size(); ++index) {
      if (!LacksFolderRate(index)) continue;
      FF_ASSIGN_OR_RETURN(const bool is_folder, IsFolder(NameOf(index), files().resources()));
      return is_folder ? RefuseWithoutRate(index) : absl::OkStatus();
    }
    return absl::OkStatus();
  }

  absl::StatusOr<internal::OpenedFrames> Open(int64_t index) const override {
    internal::OpenedFrames::Options opening = opening_;
    opening.folder_fps = FolderRateOf(index).value_or(opening.folder_fps);
    FF_ASSIGN_OR_RETURN(auto opened, internal::OpenedFrames::Of(NameOf(index), opening));
    if (!opened.video && LacksFolderRate(index)) FF_RETURN_IF_ERROR(RefuseWithoutRate(index));
    FF_RETURN_IF_ERROR(TimesOf(index).CheckIsNotCutYet(*opened.frames));
    return opened;
  }

  // From the columns num_frames and fps, for a row that takes its whole video.
  std::optional<VideoExtent> StatedExtentOf(int64_t index) const {
    const std::optional<double> frames = files().StatedNumber(index, {"num_frames", "frames"});
    const internal::RowTimes times = TimesOf(index);
    const std::optional<double> fps = times.fps();
    if (frames < 1 || !times.takes_whole_video()) return std::nullopt;
    const auto at_rate = [&](double rate) {
      return VideoExtent{static_cast<int64_t>(*frames), rate};
    };
    // Most samplers count in frames, and need no rate.
    const bool needs_rate =
        sampler_->LongestClipOf(at_rate(1)) != sampler_->LongestClipOf(at_rate(1000));
    if (needs_rate && !fps) return std::nullopt;
    return at_rate(fps.value_or(1));
  }

  absl::StatusOr<Sample> LoadClip(int64_t index, Random random, int wanted_frames) const {
    const std::string path = NameOf(index);
    FF_ASSIGN_OR_RETURN(const auto opened, Open(index));
    const FrameSource& video = *opened.frames;
    const TimeSpan time = TimesOf(index).In(video);
    FF_ASSIGN_OR_RETURN(
        const std::vector<int64_t> frames,
        WithContext(internal::ChooseFrames(*sampler_, video, time, wanted_frames, random), path));
    const int clips = sampler_->num_clips();
    Sample sample;
    const bool has_rate = opened.video || (!IsPhoto(index) && FolderRateOf(index));
    FF_RETURN_IF_ERROR(internal::AddClip(video, frames, clips, sample, has_rate));
    if (options_.has_audio()) {
      FF_ASSIGN_OR_RETURN(sample.fields["audio"],
                          internal::ReadClipAudio(opened, frames, clips,
                                                  internal::ClipAudio::Of(options_.audio())));
    }
    FF_RETURN_IF_ERROR(files().Describe(index, sample));
    sample.meta["video_path"] = path;
    if (opened.video || FolderRateOf(index) || !files().table().times_are_frames) {
      if (!files().table().starts.empty()) sample.meta["start_sec"] = time.start;
      if (!files().table().ends.empty()) sample.meta["end_sec"] = time.end;
    }
    return sample;
  }

  VideoClipsOptions options_;
  std::shared_ptr<const FrameSampler> sampler_;
  bool sampler_counts_seconds_;
  internal::OpenedFrames::Options opening_;
  internal::SharedCache inspected_{/*budget=*/256 << 20};
};

FRAMEFEED_REGISTER(Dataset, "VideoClips", VideoClips, VideoClipsOptions);

}  // namespace
}  // namespace framefeed

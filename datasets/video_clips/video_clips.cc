#include <numeric>
#include <optional>
#include <utility>

#include "framefeed/core/config/registry.h"
#include "framefeed/datasets/choose_frames.h"
#include "framefeed/datasets/video_clips/listed_videos.h"
#include "framefeed/datasets/video_clips/video_clips.pb.h"
#include "framefeed/datasets/video_clips/video_rows.h"
#include "framefeed/decode/clip_runs.h"
#include "framefeed/decode/stretch.h"

namespace framefeed {
namespace {

using internal::VideoRows;

bool IsVideoOrPhotoName(std::string_view name) {
  return internal::IsVideoName(name) || internal::IsPhotoName(name);
}

VideoRows::Settings SettingsOf(const VideoClipsOptions& options, const FrameSampler& sampler,
                               const Resources& resources) {
  VideoRows::Settings settings = VideoRows::SettingsOf(options, resources);
  settings.opening.photos = options.photos();
  settings.opening.reading.resources.frames_vary = internal::DrawsFrames(sampler);
  settings.sampler_counts_seconds = internal::CountsSeconds(sampler);
  return settings;
}

class VideoClips final : public internal::ListedVideos {
 public:
  static Registry<Dataset>::Result Create(const VideoClipsOptions& options,
                                          const Resources& resources) {
    FF_ASSIGN_OR_RETURN(auto sampler, Registry<FrameSampler>::Create(options.sampler()));
    internal::Media media = internal::kVideos;
    if (options.photos()) media.is_name = IsVideoOrPhotoName;
    FF_ASSIGN_OR_RETURN(auto files, internal::LabelledFiles::Load(options, media, resources,
                                                                  VideoRows::ClipsFromOf(options)));
    auto clips = std::make_shared<VideoClips>(options, std::move(sampler), std::move(files));
    FF_RETURN_IF_ERROR(clips->rows_.CheckOptions("VideoClips"));
    return clips;
  }

  VideoClips(const VideoClipsOptions& options, std::shared_ptr<const FrameSampler> sampler,
             internal::LabelledFiles files)
      : ListedVideos(std::move(files)),
        sampler_(std::move(sampler)),
        draws_frames_(internal::DrawsFrames(*sampler_)),
        rows_(this->files(), SettingsOf(options, *sampler_, this->files().resources())) {}

  absl::StatusOr<Sample> Load(const Request& request) const override {
    FF_ASSIGN_OR_RETURN(const auto opened, Open(request.index));
    FF_ASSIGN_OR_RETURN(
        const std::vector<int64_t> frames,
        WithContext(FramesOf(request.index, *opened.frames, request), NameOf(request.index)));
    if (opened.video && request.in_order && request.attempt == 0 && !draws_frames_)
      JoinNeighbours(*opened.video, request);
    return rows_.SampleOf(request.index, opened, frames, sampler_->num_clips());
  }

  absl::StatusOr<Sample> LoadEveryFrame(const Request& request) const override {
    if (!draws_frames_) return Load(request);
    FF_ASSIGN_OR_RETURN(const auto opened, Open(request.index));
    const TimeSpan time = rows_.TimesOf(request.index).In(*opened.frames);
    FF_ASSIGN_OR_RETURN(const auto stretch,
                        internal::Stretch::Of(*opened.frames, time.start, time.end));
    std::vector<int64_t> frames(stretch.extent().frames);
    std::iota(frames.begin(), frames.end(), stretch.first());
    FF_ASSIGN_OR_RETURN(Picture video, opened.frames->Defer(frames));
    return Sample{.fields = {{"video", std::move(video)}}};
  }

  absl::StatusOr<SampleShape> ShapeOf(int64_t index) const override {
    const std::optional<Size> stated = StatedSizeOf(index);
    if (stated && rows_.IsPhoto(index)) return SampleShape{*stated};
    if (const std::optional<VideoExtent> extent = StatedExtentOf(index); stated && extent)
      return SampleShape{*stated, sampler_->LongestClipOf(*extent)};
    FF_ASSIGN_OR_RETURN(const auto opened, Open(index));
    const TimeSpan time = rows_.TimesOf(index).In(*opened.frames);
    FF_ASSIGN_OR_RETURN(const auto stretch,
                        internal::Stretch::Of(*opened.frames, time.start, time.end));
    return SampleShape{opened.frames->frame_size(),
                       rows_.IsPhoto(index) ? 1 : sampler_->LongestClipOf(stretch.extent())};
  }

  absl::Status Inspect(int64_t index, Findings& findings) const override {
    return rows_.Inspect(index, findings);
  }

 private:
  absl::StatusOr<internal::OpenedFrames> Open(int64_t index) const override {
    return rows_.Open(index);
  }

  // From the columns num_frames and fps, for a row that takes its whole video.
  std::optional<VideoExtent> StatedExtentOf(int64_t index) const {
    const std::optional<double> frames = files().StatedNumber(index, {"num_frames", "frames"});
    const internal::RowTimes times = rows_.TimesOf(index);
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

  absl::StatusOr<std::vector<int64_t>> FramesOf(int64_t row, const FrameSource& video,
                                                const Request& request) const {
    const std::optional<Bucket>& bucket = request.context.bucket;
    return internal::ChooseFrames(*sampler_, video, rows_.TimesOf(row).In(video),
                                  bucket ? bucket->num_frames : 0, request.frames_random);
  }

  // Rows of one video share their decoding where each starts within its predecessor or at its end.
  void JoinNeighbours(const VideoReader& video, const Request& request) const {
    const auto continues = [this](int64_t row) {
      const RowStretch earlier = StretchOf(row - 1);
      const double start = StretchOf(row).start;
      return start > earlier.start && start <= earlier.end &&
             files().table().paths[row] == files().table().paths[row - 1];
    };
    const auto frames_of = [&](int64_t row) {
      return FramesOf(row, video, request).value_or(std::vector<int64_t>());
    };
    runs_.Join(video, request.index,
               {size(), continues, frames_of, request.in_order->threads, request.in_order->runs});
  }

  std::shared_ptr<const FrameSampler> sampler_;
  bool draws_frames_;
  VideoRows rows_;
  internal::ClipRuns runs_;
};

FRAMEFEED_REGISTER(Dataset, "VideoClips", VideoClips, VideoClipsOptions);

}  // namespace
}  // namespace framefeed

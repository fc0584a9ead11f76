#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/config/unused_options.h"
#include "framefeed/datasets/clip_frames.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/datasets/inspection.h"
#include "framefeed/datasets/listing/labelled_files.h"
#include "framefeed/datasets/video_clips/video_clips.pb.h"
#include "framefeed/datasets/video_clips/video_inspection.h"
#include "framefeed/decode/audio_reader.h"
#include "framefeed/decode/frame_folder_reader.h"
#include "framefeed/decode/stretch.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/io/list_files.h"

namespace framefeed {
namespace {

// Some options are only for video files, and one only for folders of frames.
void WarnOfOptionsForOthers(const VideoClipsOptions& options,
                            const internal::LabelledFiles& files) {
  const auto all_rows = [&](bool are_videos) {
    for (int64_t row = 0; row < files.size(); ++row) {
      if (internal::IsVideoName(files.table().paths[row]) != are_videos) return false;
    }
    return are_videos || IsFolder(files.PathOf(0)).value_or(false);
  };
  const std::pair<const char*, bool> for_videos[] = {{"tone_map", options.tone_map()},
                                                     {"square_pixels", options.square_pixels()},
                                                     {"stream", options.has_stream()},
                                                     {"index_cache", options.has_index_cache()}};
  for (const auto& [key, is_set] : for_videos) {
    if (is_set && all_rows(/*are_videos=*/false))
      internal::WarnOfUnusedOption("VideoClips", key, "on folders of frames");
  }
  const bool has_rate = options.frame_folder_fps() != VideoClipsOptions().frame_folder_fps();
  if (has_rate && all_rows(/*are_videos=*/true))
    internal::WarnOfUnusedOption("VideoClips", "frame_folder_fps", "on video files");
}

class VideoClips final : public Dataset {
 public:
  static Registry<Dataset>::Result Create(const VideoClipsOptions& options) {
    FF_ASSIGN_OR_RETURN(auto sampler, Registry<FrameSampler>::Create(options.sampler()));
    FF_ASSIGN_OR_RETURN(auto files, internal::LabelledFiles::Load(options, internal::kVideos));
    WarnOfOptionsForOthers(options, files);
    return std::make_shared<VideoClips>(options, std::move(sampler), std::move(files));
  }

  VideoClips(const VideoClipsOptions& options, std::shared_ptr<const FrameSampler> sampler,
             internal::LabelledFiles files)
      : options_(options),
        sampler_(std::move(sampler)),
        files_(std::move(files)),
        reading_{.threads = 1,  // The loader's threads already fill the cores.
                 .stream = options.has_stream() ? options.stream() : -1,
                 .tone_map = options.tone_map(),
                 .square_pixels = options.square_pixels(),
                 .index_cache = std::make_shared<IndexCache>(options.index_cache())} {}

  int64_t size() const override { return files_.size(); }
  std::string NameOf(int64_t index) const override { return files_.PathOf(index); }
  std::vector<std::string> classes() const override { return files_.table().classes; }

  absl::StatusOr<Sample> Get(int64_t index, Random random) const override {
    const std::string path = NameOf(index);
    FF_ASSIGN_OR_RETURN(const std::shared_ptr<const ByteSource> source, OpenUnlessFolder(path));
    FF_ASSIGN_OR_RETURN(const auto video, OpenFrames(path, source));
    FF_ASSIGN_OR_RETURN(const std::vector<int64_t> frames,
                        WithContext(ChooseFrames(index, *video, random), path));
    const int clips = sampler_->num_clips();
    Sample sample;
    FF_ASSIGN_OR_RETURN(sample.fields["video"], video->Defer(frames, clips));
    sample.fields["frame_indices"] =
        PerClip(Tensor::Of(frames, {clips, std::ssize(frames) / clips}));
    if (options_.has_audio()) {
      FF_ASSIGN_OR_RETURN(const Tensor audio, ReadAudio(source, *video, frames));
      sample.fields["audio"] = PerClip(audio);
    }
    FF_RETURN_IF_ERROR(files_.Describe(index, sample));
    sample.meta["video_path"] = path;
    return sample;
  }

  absl::Status Inspect(int64_t index, Findings& findings) const override {
    const std::string path = NameOf(index);
    const auto source = OpenUnlessFolder(path);
    if (!source.ok()) return internal::NoteUnreadable(path, source.status(), findings);
    FF_RETURN_IF_ERROR(*source ? internal::InspectVideo(path, reading_, findings)
                               : internal::InspectFrameFolder(path, findings));
    if (const auto video = OpenFrames(path, *source); video.ok())
      internal::InspectStretch(**video, TimeOfRow(index), findings);
    return absl::OkStatus();
  }

 private:
  // `source` is null for a folder.
  absl::StatusOr<std::shared_ptr<const FrameSource>> OpenFrames(
      const std::string& path, std::shared_ptr<const ByteSource> source) const {
    if (source) return VideoReader::Open(std::move(source), reading_);
    FF_ASSIGN_OR_RETURN(
        auto frames,
        FrameFolderReader::Open(path, {.fps = options_.frame_folder_fps(), .cache_bytes = 0}));
    if (frames->size() == 0) return InvalidArgument(path, ": it is a folder without frames");
    return frames;
  }

  // Null for a folder. Asking first would cost a request for every remote file.
  static absl::StatusOr<std::shared_ptr<const ByteSource>> OpenUnlessFolder(
      const std::string& path) {
    auto source = OpenFile(path);
    if (source.ok() || !BlamesTheFile(source.status()) ||
        (IsUrl(path) && internal::IsVideoName(path)))
      return source;
    FF_ASSIGN_OR_RETURN(const bool folder, IsFolder(path));
    if (folder) return nullptr;
    return source;
  }

  // A single clip has no axis of clips.
  static Tensor PerClip(const Tensor& clips) {
    return clips.shape()[0] == 1 ? clips.Row(0) : clips;
  }

  TimeSpan TimeOfRow(int64_t index) const {
    const internal::FileTable& table = files_.table();
    return {table.starts.empty() ? 0 : table.starts[index],
            table.ends.empty() ? std::numeric_limits<double>::infinity() : table.ends[index]};
  }

  // The sampler sees only the frames on screen between the row's start and end.
  absl::StatusOr<std::vector<int64_t>> ChooseFrames(int64_t index, const FrameSource& video,
                                                    Random random) const {
    const TimeSpan time = TimeOfRow(index);
    FF_ASSIGN_OR_RETURN(const auto stretch, internal::Stretch::Of(video, time.start, time.end));
    FF_ASSIGN_OR_RETURN(std::vector<int64_t> frames,
                        SampleClips(*sampler_, stretch.extent(), random));
    for (int64_t& frame : frames) frame += stretch.first();
    return frames;
  }

  // (clips, channels, samples), each clip's from the moment its first frame appears.
  absl::StatusOr<Tensor> ReadAudio(const std::shared_ptr<const ByteSource>& source,
                                   const FrameSource& video,
                                   std::span<const int64_t> frames) const {
    const VideoClipsOptions::Audio& audio = options_.audio();
    const int clips = sampler_->num_clips();
    const size_t length = frames.size() / clips;
    const auto [first, last] = std::ranges::minmax(frames.first(length));
    const double clip_seconds = video.has_constant_rate()
                                    ? static_cast<double>(last - first + 1) / video.fps()
                                    : video.Timestamp(last)->end - video.Timestamp(first)->start;
    const double seconds = audio.has_duration() ? audio.duration() : clip_seconds;
    const int64_t count = std::llround(seconds * audio.sample_rate());
    FF_ASSIGN_OR_RETURN(Tensor result,
                        Tensor::Allocate(DType::kFloat32, {clips, audio.channels(), count}));
    absl::StatusOr<AudioReader> reader =
        InvalidArgument(video.name(), ": a folder of frames has no audio");
    if (source) {
      reader =
          AudioReader::Open(source, {audio.sample_rate(), audio.channels(),
                                     static_cast<const VideoReader&>(video).info().start_time});
    }
    if ((!source || IsNoAudio(reader.status())) && audio.allow_missing()) {
      std::ranges::fill(result.values<float>(), 0);
      return result;
    }
    FF_RETURN_IF_ERROR(reader.status());
    for (int clip = 0; clip < clips; ++clip) {
      const double start = video.Timestamp(frames[clip * length])->start;
      FF_ASSIGN_OR_RETURN(const Tensor sound, reader->ReadSamples(start, count));
      std::copy_n(sound.data(), sound.bytes(), result.Row(clip).data());
    }
    return result;
  }

  VideoClipsOptions options_;
  std::shared_ptr<const FrameSampler> sampler_;
  internal::LabelledFiles files_;
  VideoReaderOptions reading_;
};

FRAMEFEED_REGISTER(Dataset, "VideoClips", VideoClips, VideoClipsOptions);

}  // namespace
}  // namespace framefeed

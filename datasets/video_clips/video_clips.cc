#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "framefeed/core/limits.h"
#include "framefeed/core/registry.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/datasets/video_clips/video_clips.pb.h"
#include "framefeed/datasets/video_clips/video_folder.h"
#include "framefeed/datasets/video_clips/video_list.h"
#include "framefeed/decode/audio_reader.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/sampling/frame_sampler.h"

namespace framefeed {
namespace {

using internal::VideoTable;

absl::StatusOr<VideoTable> LoadTable(const VideoClipsOptions& options) {
  const std::vector<std::string> classes(options.classes().begin(), options.classes().end());
  if (!options.has_list()) {
    if (!options.has_root()) return InvalidArgument("give a root folder or a list file");
    FF_ASSIGN_OR_RETURN(VideoTable table, internal::ScanVideoFolder(options.root(), classes));
    table.multi_label = options.multi_label();
    return table;
  }
  FF_ASSIGN_OR_RETURN(const std::string text, ReadFile(options.list(), limits::kListBytes));
  const internal::ListOptions list = {
      {options.columns().begin(), options.columns().end()}, classes, options.multi_label()};
  return WithContext(internal::ParseVideoList(text, list), options.list());
}

class VideoClips final : public Dataset {
 public:
  static Registry<Dataset>::Result Create(const VideoClipsOptions& options) {
    FF_ASSIGN_OR_RETURN(auto sampler, Registry<FrameSampler>::Create(options.sampler()));
    FF_ASSIGN_OR_RETURN(VideoTable table, LoadTable(options));
    return std::make_shared<VideoClips>(options, std::move(sampler), std::move(table));
  }

  VideoClips(const VideoClipsOptions& options, std::shared_ptr<const FrameSampler> sampler,
             VideoTable table)
      : options_(options),
        folder_(options.has_root() ? std::filesystem::path(options.root())
                                   : std::filesystem::path(options.list()).parent_path()),
        sampler_(std::move(sampler)),
        table_(std::move(table)),
        reading_{.threads = 1,  // The loader's threads already fill the cores.
                 .stream = options.has_stream() ? options.stream() : -1,
                 .tone_map = options.tone_map(),
                 .square_pixels = options.square_pixels(),
                 .index_cache = std::make_shared<IndexCache>(options.index_cache())} {}

  int64_t size() const override { return table_.paths.size(); }
  std::string NameOf(int64_t index) const override { return folder_ / table_.paths[index]; }
  std::vector<std::string> classes() const override { return table_.classes; }

  absl::StatusOr<Sample> Get(int64_t index, Random random) const override {
    const std::string path = NameOf(index);
    FF_ASSIGN_OR_RETURN(const auto source, OpenFile(path));
    FF_ASSIGN_OR_RETURN(const auto video, VideoReader::Open(source, reading_));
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
    AddRow(index, sample);
    sample.meta["video_path"] = path;
    return sample;
  }

 private:
  // A single clip has no axis of clips.
  static Tensor PerClip(const Tensor& clips) {
    return clips.shape()[0] == 1 ? clips.Row(0) : clips;
  }

  // The sampler sees only the frames on screen between the row's start and end.
  absl::StatusOr<std::vector<int64_t>> ChooseFrames(int64_t index, const VideoReader& video,
                                                    Random random) const {
    FF_ASSIGN_OR_RETURN(const int64_t first,
                        video.IndexAt(table_.starts.empty() ? 0 : table_.starts[index]));
    int64_t last = video.size() - 1;
    if (!table_.ends.empty() && table_.ends[index] < video.duration()) {
      FF_ASSIGN_OR_RETURN(last, video.IndexAt(table_.ends[index]));
      if (last > first && video.Timestamp(last)->start >= table_.ends[index] - 1e-6) --last;
    }
    std::vector<int64_t> frames;
    for (int clip = 0; clip < sampler_->num_clips(); ++clip) {
      FF_ASSIGN_OR_RETURN(
          const std::vector<int64_t> chosen,
          sampler_->Sample({last - first + 1, video.fps()}, clip, random.Derive(clip)));
      for (const int64_t frame : chosen) frames.push_back(first + frame);
    }
    return frames;
  }

  // (clips, channels, samples), each clip's from the moment its first frame appears.
  absl::StatusOr<Tensor> ReadAudio(const std::shared_ptr<const ByteSource>& source,
                                   const VideoReader& video,
                                   std::span<const int64_t> frames) const {
    const VideoClipsOptions::Audio& audio = options_.audio();
    const int clips = sampler_->num_clips();
    const size_t length = frames.size() / clips;
    const auto [first, last] = std::ranges::minmax(frames.first(length));
    const double seconds = audio.has_duration()
                               ? audio.duration()
                               : static_cast<double>(last - first + 1) / video.fps();
    const int64_t count = std::llround(seconds * audio.sample_rate());
    FF_ASSIGN_OR_RETURN(Tensor result,
                        Tensor::Allocate(DType::kFloat32, {clips, audio.channels(), count}));
    const absl::StatusOr<AudioReader> reader =
        AudioReader::Open(source, {audio.sample_rate(), audio.channels(), video.info().start_time});
    if (IsNoAudio(reader.status()) && audio.allow_missing()) {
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

  void AddRow(int64_t index, Sample& sample) const {
    const std::span<const int32_t> labels = table_.LabelsOf(index);
    sample.fields["label"] = int64_t{labels.empty() ? -1 : labels[0]};
    if (table_.multi_label) {
      std::vector<float> present(table_.num_classes);
      for (const int32_t label : labels) present[label] = 1;
      sample.fields["labels"] = Tensor::Of(std::move(present), {table_.num_classes});
    }
    for (const VideoTable::Extra& extra : table_.extras)
      sample.meta[extra.name] = std::string(extra.values[index]);
    if (!table_.starts.empty()) sample.meta["start_sec"] = table_.starts[index];
    if (!table_.ends.empty()) sample.meta["end_sec"] = table_.ends[index];
  }

  VideoClipsOptions options_;
  std::filesystem::path folder_;
  std::shared_ptr<const FrameSampler> sampler_;
  VideoTable table_;
  VideoReaderOptions reading_;
};

FRAMEFEED_REGISTER(Dataset, "VideoClips", VideoClips, VideoClipsOptions);

}  // namespace
}  // namespace framefeed

#include "framefeed/decode/audio_reader.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/core/status_marks.h"
#include "framefeed/decode/internal/audio/audio_resampler.h"
#include "framefeed/decode/internal/audio/audio_stream.h"
#include "framefeed/decode/internal/audio/video_start.h"
#include "framefeed/decode/internal/index/video_file.h"

namespace framefeed {
namespace {

using internal::AudioResampler;
using internal::AudioStream;

constexpr int kHighestRate = 768'000;
constexpr int kMostChannels = 64;
constexpr double kLatestTime = 1e9;
// Decoders and the resampler need some sound on either side of a span to settle.
constexpr double kLeadIn = 0.5;
constexpr double kLeadOut = 0.02;
// Where timestamps are coarser than samples, counting from the start is exact and seeking is not.
constexpr double kLongestCounted = 60;
// A timestamp this far from the count of samples is a gap or an overlap, not rounding.
constexpr double kLongestJitter = 0.05;

// Copies what overlaps; sample 0 of the resampler goes to `offset`, and the rest is silence.
absl::StatusOr<Tensor> ToTensor(const AudioResampler& resampler, int64_t offset, int64_t count) {
  const auto& channels = resampler.samples();
  FF_ASSIGN_OR_RETURN(Tensor tensor,
                      Tensor::Allocate(DType::kFloat32, {std::ssize(channels), count}));
  std::ranges::fill(tensor.values<float>(), 0);
  const int64_t begin = std::max<int64_t>(offset, 0);
  const int64_t end = std::min(offset + std::ssize(channels[0]), count);
  for (int64_t c = 0; c < std::ssize(channels) && begin < end; ++c) {
    std::copy_n(&channels[c][begin - offset], end - begin,
                &tensor.values<float>()[c * count + begin]);
  }
  return tensor;
}

// A span on the stream's own clock, on which the first sample sounds at 0.
struct Span {
  double start;
  double end;
  double first_time;  // That moment on the file's clock.
  int native_rate;
  int rate;
};

// Returns the number of the resampler's first sample, or nothing if the seek went too far.
absl::StatusOr<std::optional<int64_t>> Resample(AudioStream& stream, bool sought, const Span& span,
                                                AudioResampler& resampler) {
  // Starting where both rates' samples coincide gives the same output as starting from the top.
  const int common = std::gcd(span.native_rate, span.rate);
  const auto first_period = static_cast<int64_t>(std::max(span.start - kLeadIn / 2, 0.0) * common);
  const double begin = static_cast<double>(first_period) / common;
  double fed = begin;
  double clock = 0;
  for (bool first = true; fed < span.end + kLeadOut; first = false) {
    FF_ASSIGN_OR_RETURN(AVFrame* const frame, stream.Next());
    const std::optional<double> time = frame ? stream.TimeOf(*frame) : std::nullopt;
    if (first && sought && !(time && *time - span.first_time <= begin)) return std::nullopt;
    if (frame == nullptr) break;
    if (time && ((first && sought) || *time - span.first_time > clock + kLongestJitter)) {
      clock = *time - span.first_time;
    }
    if (clock >= span.end + kLeadOut) break;
    const int64_t gap = std::llround(std::max(clock - fed, -kLatestTime) * frame->sample_rate);
    clock += static_cast<double>(frame->nb_samples) / frame->sample_rate;
    if (clock <= fed) continue;
    FF_RETURN_IF_ERROR(resampler.Add(*frame, gap));
    fed = clock;
  }
  FF_RETURN_IF_ERROR(resampler.Finish());
  return first_period * (span.rate / common);
}

}  // namespace

absl::StatusOr<AudioReader> AudioReader::Open(const std::string& path,
                                              const AudioReaderOptions& options) {
  FF_ASSIGN_OR_RETURN(auto source, OpenFile(path));
  return Open(std::move(source), options);
}

absl::StatusOr<AudioReader> AudioReader::Open(std::shared_ptr<const ByteSource> source,
                                              const AudioReaderOptions& options) {
  return internal::GuardedAndRepeated([&]() -> absl::StatusOr<AudioReader> {
    FF_ASSIGN_OR_RETURN(auto file,
                        WithContext(internal::AudioFile::Describe(source), source->name()));
    return Of(source, std::move(file), nullptr, options);
  });
}

absl::StatusOr<AudioReader> AudioReader::Of(std::shared_ptr<const ByteSource> source,
                                            std::shared_ptr<const internal::AudioFile> file,
                                            std::shared_ptr<const internal::VideoFile> video,
                                            const AudioReaderOptions& options) {
  const std::string& name = source->name();
  if (!file->has_sound())
    return Marked(DataLoss(name, ": it has no audio stream"), internal::Mark::kNoAudio);
  AudioReader reader;
  reader.sample_rate_ = options.sample_rate > 0 ? options.sample_rate : file->sample_rate;
  reader.channels_ = options.channels > 0 ? options.channels : file->channels;
  if (reader.sample_rate_ > kHighestRate || reader.channels_ > kMostChannels) {
    return LimitExceeded(name, ": audio may have at most ", kHighestRate, " samples a second and ",
                         kMostChannels, " channels");
  }
  std::optional<double> origin = options.origin;
  if (!origin) {
    FF_ASSIGN_OR_RETURN(
        origin, video ? video->start_time : WithContext(internal::VideoStart(source), name));
  }
  reader.start_time_ = file->first_time - origin.value_or(file->first_time);
  if (!(std::abs(reader.start_time_) < kLatestTime))
    return DataLoss(name, ": its audio's time is damaged");
  reader.averages_channels_ = options.averages_channels;
  reader.source_ = std::move(source);
  reader.file_ = std::move(file);
  reader.video_ = std::move(video);
  return reader;
}

int64_t AudioReader::SampleAt(double seconds) const {
  return std::llround(std::ceil(seconds * sample_rate_ - 1e-6));
}

absl::StatusOr<int64_t> AudioReader::SamplesBetween(double start, double end) const {
  if (!(-kLatestTime < start && start <= end && end < kLatestTime)) {
    return InvalidArgument(start, " s to ", end, " s is not a time span");
  }
  return SampleAt(end) - SampleAt(start);
}

absl::StatusOr<Tensor> AudioReader::Read(double start, double end) const {
  FF_ASSIGN_OR_RETURN(const int64_t count, SamplesBetween(start, end));
  return ReadSamples(start, count);
}

absl::StatusOr<Tensor> AudioReader::ReadSamples(double start, int64_t count) const {
  return ReadSpan(start, count, /*pads_end=*/true);
}

absl::StatusOr<Tensor> AudioReader::ReadAtMost(double start, double end) const {
  FF_ASSIGN_OR_RETURN(const int64_t count, SamplesBetween(start, end));
  return ReadSpan(start, count, /*pads_end=*/false);
}

absl::StatusOr<Tensor> AudioReader::ReadSpan(double start, int64_t count, bool pads_end) const {
  return internal::GuardedAndRepeated([&]() -> absl::StatusOr<Tensor> {
    const std::string& name = source_->name();
    if (!(std::abs(start) < kLatestTime) || count < 0) return InvalidArgument("not a time span");
    // Refuses an oversized request before any decoding.
    if (pads_end) {
      FF_RETURN_IF_ERROR(
          WithContext(Tensor::Allocate(DType::kFloat32, {channels_, count}).status(), name));
    }
    const int64_t first = SampleAt(start) - std::llround(start_time_ * sample_rate_);
    const Span span = {static_cast<double>(first) / sample_rate_,
                       static_cast<double>(first + count) / sample_rate_, file_->first_time,
                       file_->sample_rate, sample_rate_};
    // A seek that lands late is tried again from further back, and at last from the top.
    for (double lead = kLeadIn;; lead *= 16) {
      FF_ASSIGN_OR_RETURN(AudioStream stream,
                          WithContext(AudioStream::Open(source_, *file_), name));
      const bool exact = file_->tick() * file_->sample_rate <= 1.001;
      const bool seeks = span.start - lead > (exact ? kLeadIn : kLongestCounted);
      if (seeks) {
        const double target = span.first_time + span.start - lead;
        const int64_t cluster =
            video_ ? video_->ClusterBy(target - internal::AudioPackets::kClusterLead) : 0;
        FF_ASSIGN_OR_RETURN(const bool moved, WithContext(stream.Seek(target, cluster), name));
        if (!moved) continue;
      }
      stream.WillReadUntil(span.first_time + span.end + kLeadOut);
      AudioResampler resampler(sample_rate_, channels_, averages_channels_);
      FF_ASSIGN_OR_RETURN(const auto from,
                          WithContext(Resample(stream, seeks, span, resampler), name));
      if (!from) continue;
      const int64_t offset = *from - first;
      const int64_t decoded = std::ssize(resampler.samples()[0]);
      const int64_t sounding = decoded == 0 ? 0 : std::clamp<int64_t>(offset + decoded, 0, count);
      return ToTensor(resampler, offset, pads_end ? count : sounding);
    }
  });
}

absl::StatusOr<Tensor> AudioReader::ReadAll() const {
  return internal::GuardedAndRepeated([&]() -> absl::StatusOr<Tensor> {
    const std::string& name = source_->name();
    FF_ASSIGN_OR_RETURN(AudioStream stream, WithContext(AudioStream::Open(source_, *file_), name));
    AudioResampler resampler(sample_rate_, channels_, averages_channels_);
    while (true) {
      FF_ASSIGN_OR_RETURN(AVFrame* const frame, WithContext(stream.Next(), name));
      FF_RETURN_IF_ERROR(WithContext(frame ? resampler.Add(*frame, 0) : resampler.Finish(), name));
      if (frame == nullptr) return ToTensor(resampler, 0, std::ssize(resampler.samples()[0]));
    }
  });
}

bool IsNoAudio(const absl::Status& status) { return HasMark(status, internal::Mark::kNoAudio); }

}  // namespace framefeed

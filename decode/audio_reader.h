#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "framefeed/core/data/tensor.h"
#include "framefeed/io/byte_source.h"

namespace framefeed {

namespace internal {
struct AudioFile;
struct VideoFile;
}  // namespace internal

struct AudioReaderOptions {
  // Samples per second. Below 1 keeps the stream's own rate.
  int sample_rate = 0;
  // 1 mixes down to mono and 2 to stereo. Below 1 keeps the stream's own channels.
  int channels = 1;
  // The file's time that counts as 0. By default, when its video starts, or else its audio.
  std::optional<double> origin;
  // A mix-down averages, and so stays within the range of its input. Otherwise it keeps the power.
  bool averages_channels = true;
};

// A file's best audio stream as float32 (channels, samples). Errors name the file.
// It keeps no decoding state, so it is safe across threads and forks.
class AudioReader {
 public:
  static absl::StatusOr<AudioReader> Open(const std::string& path,
                                          const AudioReaderOptions& options = {});
  static absl::StatusOr<AudioReader> Open(std::shared_ptr<const ByteSource> source,
                                          const AudioReaderOptions& options = {});

  int sample_rate() const { return sample_rate_; }
  int channels() const { return channels_; }
  // When the first sample sounds, in seconds on the clock of the video's frames.
  double start_time() const { return start_time_; }

  // The first sample at or after a time on that clock: ceil(seconds * rate).
  int64_t SampleAt(double seconds) const;

  // The samples from SampleAt(start) up to SampleAt(end), with silence where there is no
  // sound. Only that span and a short lead-in are decoded.
  absl::StatusOr<Tensor> Read(double start, double end) const;
  // The same, for a fixed number of samples.
  absl::StatusOr<Tensor> ReadSamples(double start, int64_t count) const;
  // Like Read, but it stops where the sound ends.
  absl::StatusOr<Tensor> ReadAtMost(double start, double end) const;
  // The whole stream from its first sample, without regard to timestamps.
  absl::StatusOr<Tensor> ReadAll() const;

 private:
  friend class VideoReader;

  AudioReader() = default;
  // `video` may be null.
  static absl::StatusOr<AudioReader> Of(std::shared_ptr<const ByteSource> source,
                                        std::shared_ptr<const internal::AudioFile> file,
                                        std::shared_ptr<const internal::VideoFile> video,
                                        const AudioReaderOptions& options);

  absl::StatusOr<int64_t> SamplesBetween(double start, double end) const;
  absl::StatusOr<Tensor> ReadSpan(double start, int64_t count, bool pads_end) const;

  std::shared_ptr<const ByteSource> source_;
  std::shared_ptr<const internal::AudioFile> file_;
  std::shared_ptr<const internal::VideoFile> video_;  // Its index tells where to enter Matroska.
  int sample_rate_ = 0;
  int channels_ = 0;
  bool averages_channels_ = true;
  double start_time_ = 0;
};

// Whether AudioReader::Open failed only because the file has no audio stream.
bool IsNoAudio(const absl::Status& status);

}  // namespace framefeed

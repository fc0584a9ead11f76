#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/picture.h"
#include "framefeed/core/data/rational.h"
#include "framefeed/core/data/tensor.h"
#include "framefeed/decode/audio_reader.h"
#include "framefeed/decode/frame_source.h"
#include "framefeed/decode/index_cache.h"
#include "framefeed/io/byte_source.h"

namespace framefeed {

namespace internal {
class ClipRuns;
class IndexStore;
class VideoPixels;
struct ClipRun;
}  // namespace internal

struct VideoReaderOptions {
  // The size of the output. A side below 1 keeps its own length, so the aspect ratio may change.
  int width = 0;
  int height = 0;
  // Decoder threads. 0 means the usable cores, up to 8.
  int threads = 0;
  // The video stream's number among all streams. Negative means the one that ffmpeg would pick.
  int stream = -1;
  // kUint8, or from 0 to 1 kFloat32, kFloat16 or kBfloat16. Floats keep the depth of 10-bit video.
  DType dtype = DType::kUint8;
  // Maps PQ and HLG video to BT.709. Other video is left as it is.
  bool tone_map = false;
  // Stretches the picture by its sample aspect ratio.
  bool square_pixels = false;
  // How many lost frames may be replaced by the nearest good frame before them: a count from 1 on,
  // a fraction of the video below 1, or negative for any number. With 0, a lost frame is an error.
  double fault_tolerance = 0;
  // Indexes by decoding the whole video, even where its packets seem trustworthy.
  bool index_by_decoding = false;
  // Leaves out unwanted frames that no other depends on. The result is the same either way.
  bool skip_unwanted = true;
  // Optional.
  std::shared_ptr<const IndexCache> index_cache;
  // Where frames are decoded and returned.
  Device device;
  // With a fault_tolerance of 0, replaces the last frames all the same where a file without a table
  // ends inside them, as decord does.
  bool tolerate_cut_end = false;
  // A loader's, which bring its cache.
  Resources resources = {};
};

struct VideoInfo {
  std::string container;
  std::string codec;
  int stream = 0;
  std::string index_method;    // "table", "scan" or "decode".
  double start_time = 0;       // The first frame's time in the file, in seconds.
  double stated_duration = 0;  // What the header says, in seconds; 0 if it does not.
  // Reads so far have met a change of headers or a splice that the index by table lacks. Another
  // reader of the file is then certain to be right only with `index_by_decoding`.
  bool table_misleads = false;
};

// Exact random access to a video. Frame i is the i-th picture that a sequential decode shows, as
// upright RGB.
//
// Thread-safe, and calls that overlap each use a decoder of their own; a forked child may go on
// using it.
class VideoReader : public FrameSource {
 public:
  static absl::StatusOr<std::shared_ptr<VideoReader>> Open(const std::string& path,
                                                           const VideoReaderOptions& options = {});
  static absl::StatusOr<std::shared_ptr<VideoReader>> Open(std::shared_ptr<const ByteSource> source,
                                                           const VideoReaderOptions& options = {});

  const std::string& name() const override;
  // At least 1.
  int64_t size() const override;
  Size frame_size() const override { return frame_size_; }
  // The average of its frames, or the header's exact fraction if that is within 1% of it.
  Rational frame_rate() const override;
  bool has_constant_rate() const override;
  double duration() const override;
  VideoInfo info() const;

  // It and Get leave the cursor after the last frame decoded.
  absl::StatusOr<Tensor> GetBatch(std::span<const int64_t> indices) override;

  // The frame at the cursor, which moves on; nothing at the end.
  absl::StatusOr<std::optional<Tensor>> Next();
  int64_t position() const { return cursor_; }
  // These move the cursor and decode nothing. Seeks need 0 <= index < size().
  absl::Status Seek(int64_t index);
  absl::Status SeekToKeyFrame(int64_t index);  // The last one at or before `index`.
  absl::Status Skip(int64_t count);

  // Ascending, from 0.
  std::vector<int64_t> KeyFrames() const;
  int64_t KeyFrameNearest(int64_t frame, FrameRange within) const override;
  absl::StatusOr<TimeSpan> Timestamp(int64_t index) const override;

  // The file's sound, by default on the clock of these frames. It seeks through the video's index,
  // so prefer it to AudioReader::Open.
  absl::StatusOr<AudioReader> Audio(const AudioReaderOptions& options = {}) const;

  // The lost frames that were replaced so far in this process, ascending.
  std::vector<int64_t> SubstitutedFrames() const;
  // The work done so far in this process.
  int64_t PacketsDecoded() const;
  // Of the frames for a GPU, those that the CPU had to decode.
  int64_t FramesUploaded() const;
  // Why it had to. Empty until then.
  std::string CpuFallbackReason() const;

 private:
  friend class internal::ClipRuns;

  VideoReader(std::shared_ptr<const internal::VideoPixels> pixels,
              std::shared_ptr<const internal::IndexStore> indexes, Size frame_size,
              const VideoReaderOptions& options);
  Picture ClipOf(std::vector<int64_t> frames, int clips) const override;
  Picture ClipAt(std::vector<int64_t> frames, int clips, Size size, Filter filter) const;
  absl::StatusOr<Tensor> ReadResized(std::span<const int64_t> indices, Size size,
                                     Filter filter) override;
  double time_rounding() const override;
  // Null ends it.
  void ReadAsPartOf(std::shared_ptr<const internal::ClipRun> run) const;

  std::shared_ptr<const internal::VideoPixels> pixels_;
  std::shared_ptr<const internal::IndexStore> indexes_;
  Size frame_size_;
  BufferPool pool_{2};
  std::atomic<int64_t> cursor_ = 0;
};

// Turns on FFmpeg's own messages, from one of its levels such as 16 for errors. They are off by
// default, as every problem is also returned as an error.
void SetFfmpegLogLevel(int level);

namespace internal {

// The options of a component that opens a reader for each sample, and has no keys for this.
VideoReaderOptions ReadingForSamples(const Resources& resources);

}  // namespace internal
}  // namespace framefeed

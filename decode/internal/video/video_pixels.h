#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "framefeed/core/data/pixel_source.h"
#include "framefeed/core/threads/per_process.h"
#include "framefeed/decode/internal/cache/cached_video.h"
#include "framefeed/decode/internal/video/decoder_pool.h"
#include "framefeed/decode/internal/video/frame_rings.h"

namespace framefeed::internal {

// A video as a PixelSource: each frame is rendered into its targets as it leaves the decoder.
//
// No lock is held while it decodes, as a signal handler may then run and use it too. A call borrows
// the idle decoder, or else makes another.
class VideoPixels final : public PixelSource {
 public:
  // As in VideoReaderOptions, with `threads` positive.
  struct Options {
    int threads = 1;
    bool skip_unwanted = true;
    bool tone_map = false;
    double fault_tolerance = 0;
    bool tolerate_cut_end = false;
    // If set, decoders are borrowed from it for each call, and none is kept.
    std::shared_ptr<const DecoderPool> pool;
    int short_side = 0;                              // As in Resources.
    std::shared_ptr<const CachedVideo> cached = {};  // It may be null.
  };

  // `demuxer` may be null.
  VideoPixels(std::shared_ptr<const ByteSource> source, std::shared_ptr<const VideoFile> file,
              std::unique_ptr<Demuxer> demuxer, const Options& options);

  PixelFormat format() const override {
    return {.size = file_->stream.orientation.Apply(file_->visible_size)};
  }
  absl::Status Decode(Targets targets, RenderPass&) const override;
  absl::StatusOr<bool> DecodeToGpu(Targets targets, GpuStaging& staging) const override;
  std::string identity() const override;
  std::optional<int64_t> GroupOf(int64_t frame) const override;

  const std::string& name() const { return source_->name(); }
  const std::shared_ptr<const ByteSource>& source() const { return source_; }
  const VideoFile& file() const { return *file_; }
  const std::shared_ptr<const VideoFile>& shared_file() const { return file_; }
  // Says that the next request will be followed by the one after it.
  void ExpectSequence() const { shared_.Lock()->sequential = true; }
  // Makes later requests get their frames from a run's rings, unless it is null.
  void ReadAsPartOf(std::shared_ptr<const ClipRun> run) const { shared_.Lock()->run.swap(run); }
  std::vector<int64_t> substituted_frames() const;
  int64_t packets_decoded() const { return shared_.Lock()->packets_decoded; }
  int64_t frames_uploaded() const { return shared_.Lock()->frames_uploaded; }
  // Empty unless a GPU has declined the file.
  std::string fallback_reason() const { return shared_.Lock()->fallback_reason; }

 private:
  struct Shared {
    std::unique_ptr<OpenDecoder> idle;
    std::set<int64_t> substituted;
    bool sequential = false;
    std::shared_ptr<const ClipRun> run;
    int64_t packets_decoded = 0;
    int64_t frames_uploaded = 0;
    std::string fallback_reason;
  };

  std::unique_ptr<OpenDecoder> Start(std::unique_ptr<Demuxer> demuxer) const;
  std::unique_ptr<OpenDecoder> Borrow() const;
  void GiveBack(std::unique_ptr<OpenDecoder> state) const;
  DecoderPool::Key PoolKey() const;
  void CountPackets(int64_t packets) const;
  // Chooses the staging's GPU, or without one the CPU.
  void DecodeOn(OpenDecoder& state, const GpuStaging* staging) const;
  // As DecodeSession::Decode, but a run's rings come first, many groups go to separate threads, and
  // the CPU takes over what a GPU declines.
  absl::StatusOr<std::vector<int64_t>> DecodeFrames(OpenDecoder& state,
                                                    std::span<const int64_t> frames,
                                                    const DecodeSession::Sink& sink) const;
  // Frames go to `staging` if that is set, and otherwise into their targets.
  absl::Status Produce(Targets targets, GpuStaging* staging) const;
  // The same without the cache on disk. It borrows a decoder unless `state` has one.
  absl::Status DecodeTargets(std::unique_ptr<OpenDecoder>& state, std::vector<FrameTarget> targets,
                             GpuStaging* staging) const;
  // Serves targets through that cache, and gives those that are left.
  absl::StatusOr<std::vector<FrameTarget>> ServeCached(std::unique_ptr<OpenDecoder>& state,
                                                       Targets targets, GpuStaging* staging) const;
  absl::Status Deliver(OpenDecoder& state, const AVFrame& pixels, Targets targets,
                       GpuStaging* staging) const;
  // Renders and removes the targets whose frames a FrameCache has. Requires them sorted by frame.
  absl::Status RenderKept(OpenDecoder& state, std::vector<FrameTarget>& targets) const;
  absl::Status RenderWith(OpenDecoder& state, std::vector<FrameTarget> targets,
                          GpuStaging* staging) const;
  absl::Status Tolerate(const std::vector<int64_t>& lost) const;
  // Whether tolerate_cut_end lets this frame be replaced.
  bool IsAtCutEnd(int64_t frame) const;
  absl::Status LostFrameError(int64_t frame) const;

  std::shared_ptr<const ByteSource> source_;
  std::shared_ptr<const VideoFile> file_;
  Options options_;
  PerProcess<Shared> shared_;
};

}  // namespace framefeed::internal

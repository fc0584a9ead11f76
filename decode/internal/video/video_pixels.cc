#include "framefeed/decode/internal/video/video_pixels.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "framefeed/core/data/frame_cache.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/status.h"
#include "framefeed/core/status_marks.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/decode/internal/nvdec/nvdec_device.h"
#include "framefeed/decode/internal/nvdec/nvdec_frames.h"
#include "framefeed/decode/internal/video/cpu_device.h"
#include "framefeed/decode/internal/video/parallel_decode.h"

namespace framefeed::internal {
namespace {

// The nearest frame before `frame` that is not known to be lost, or else the first after it.
std::optional<int64_t> StandIn(const DecodeSession& session, int64_t frame, int64_t frames) {
  for (int64_t other = frame - 1; other >= 0; --other) {
    if (!session.KnownLost(other)) return other;
  }
  for (int64_t other = frame + 1; other < frames; ++other) {
    if (!session.KnownLost(other)) return other;
  }
  return std::nullopt;
}

int64_t BytesHeldBy(const AVFrame& frame) {
  int64_t bytes = 0;
  for (const AVBufferRef* buffer : frame.buf)
    bytes += buffer ? static_cast<int64_t>(buffer->size) : 0;
  return bytes;
}

}  // namespace

VideoPixels::VideoPixels(std::shared_ptr<const ByteSource> source,
                         std::shared_ptr<const VideoFile> file, std::unique_ptr<Demuxer> demuxer,
                         const Options& options)
    : source_(std::move(source)), file_(std::move(file)), options_(options) {
  FF_REQUIRE(options.threads > 0);
  // A demuxer that indexing has opened is worth keeping for the first call.
  if (demuxer) shared_.Lock()->idle = Start(std::move(demuxer));
}

std::unique_ptr<OpenDecoder> VideoPixels::Start(std::unique_ptr<Demuxer> demuxer) const {
  auto state = std::make_unique<OpenDecoder>();
  state->session.emplace(source_, file_, std::move(demuxer), options_.threads,
                         options_.skip_unwanted);
  state->converter.emplace(*file_, options_.tone_map, options_.short_side);
  return state;
}

DecoderPool::Key VideoPixels::PoolKey() const {
  return {file_.get(), options_.threads, options_.skip_unwanted, options_.tone_map,
          options_.short_side};
}

std::unique_ptr<OpenDecoder> VideoPixels::Borrow() const {
  std::unique_ptr<OpenDecoder> state = std::move(shared_.Lock()->idle);
  if (!state && options_.pool) state = options_.pool->Take(PoolKey());
  return state ? std::move(state) : Start(nullptr);
}

// Whichever decoder is left over is closed at the end, when no lock is held.
void VideoPixels::GiveBack(std::unique_ptr<OpenDecoder> state) const {
  if (options_.pool && state->gpu == nullptr) {
    state = options_.pool->Offer(PoolKey(), std::move(state));
  } else {
    std::swap(shared_.Lock()->idle, state);
  }
}

absl::Status VideoPixels::Decode(Targets targets, RenderPass&) const {
  return Produce(targets, nullptr);
}

absl::StatusOr<bool> VideoPixels::DecodeToGpu(Targets targets, GpuStaging& staging) const {
  FF_RETURN_IF_ERROR(Produce(targets, &staging));
  return true;
}

std::string VideoPixels::identity() const {
  const std::string file = source_->identity();
  // Each reader counts the lost frames that it tolerates.
  if (file.empty() || options_.fault_tolerance != 0 || options_.tolerate_cut_end)
    return PixelSource::identity();
  return absl::StrCat("video ", file_->stream.number, " ", static_cast<int>(file_->index.method),
                      " ", options_.tone_map ? "mapped " : "", options_.short_side, " ",
                      source_->version(), " ", file);
}

std::optional<int64_t> VideoPixels::GroupOf(int64_t frame) const {
  const std::vector<VideoIndex::Entry>& entries = file_->index.entries;
  return std::ranges::upper_bound(entries, frame, {}, &VideoIndex::Entry::first_frame) -
         entries.begin();
}

absl::Status VideoPixels::Produce(Targets targets, GpuStaging* staging) const {
  const ShortageWatch watch;
  std::unique_ptr<OpenDecoder> state;
  absl::StatusOr<std::vector<FrameTarget>> left = options_.cached
                                                      ? ServeCached(state, targets, staging)
                                                      : std::vector(targets.begin(), targets.end());
  const absl::Status status =
      left.ok() && !left->empty() ? DecodeTargets(state, *std::move(left), staging) : left.status();
  if (options_.cached) options_.cached->NoteWhetherTableMisleads();
  // What a session has learnt about damage while memory was short may be false.
  if (state && !watch.saw_shortage()) GiveBack(std::move(state));
  return WithContext(status, name());
}

absl::Status VideoPixels::DecodeTargets(std::unique_ptr<OpenDecoder>& state,
                                        std::vector<FrameTarget> targets,
                                        GpuStaging* staging) const {
  if (!state) state = Borrow();
  // Only the CPU shrinks frames as the cache keeps them.
  const bool on_gpu =
      staging && fallback_reason().empty() && !ShrunkSize(file_->visible_size, options_.short_side);
  DecodeOn(*state, on_gpu ? staging : nullptr);
  const int64_t packets_before = state->session->packets_decoded();
  const absl::Status status = RenderWith(*state, std::move(targets), staging);
  CountPackets(state->session->packets_decoded() - packets_before);
  // The next file waits for this one's turn at NVDEC, and for its decoder.
  if (on_gpu && staging->for_batch()) DecodeOn(*state, nullptr);
  return status;
}

absl::StatusOr<std::vector<FrameTarget>> VideoPixels::ServeCached(
    std::unique_ptr<OpenDecoder>& state, Targets targets, GpuStaging* staging) const {
  const auto decode = [&](std::span<const int64_t> frames, const CachedVideo::Sink& sink) {
    if (!state) state = Borrow();
    DecodeOn(*state, nullptr);
    const int64_t packets_before = state->session->packets_decoded();
    const auto lost = state->session->Decode(
        frames, /*sequential=*/false, [&](int64_t frame, const AVFrame& pixels) {
          const absl::StatusOr<DecodedFrame> planes = state->converter->Convert(pixels, frame);
          return planes.ok() ? sink(frame, *planes) : planes.status();
        });
    CountPackets(state->session->packets_decoded() - packets_before);
    return lost.status();
  };
  FrameRenderer renderer(options_.tone_map);
  const auto deliver = [&](const DecodedFrame& frame, Targets same) {
    if (staging == nullptr) return renderer.Render(frame, same);
    // The GPU's kernel rounds otherwise than the CPU's, so a frame gets the one that it would get
    // without the cache.
    if (NvdecWouldGive(staging->gpu(), *file_, frame))
      return staging->AddPlanes(
          {.image = frame.format, .hdr = options_.tone_map ? frame.hdr : std::nullopt},
          frame.planes, same);
    return staging->AddRendered(same, Work::kFramesDecodedOnCpu,
                                [&](Targets placed) { return renderer.Render(frame, placed); });
  };
  return options_.cached->Serve(targets, decode, deliver);
}

void VideoPixels::CountPackets(int64_t packets) const {
  CountWork(Work::kFramesDecoded, packets);
  shared_.Lock()->packets_decoded += packets;
}

void VideoPixels::DecodeOn(OpenDecoder& state, const GpuStaging* staging) const {
  Gpu* const gpu = staging ? &staging->gpu() : nullptr;
  if (std::exchange(state.gpu, gpu) == gpu) return;
  state.session->Use(gpu ? NvdecDevice(*gpu, *file_, /*takes_turn=*/staging->for_batch())
                         : CpuDevice(*file_, options_.threads));
}

absl::StatusOr<std::vector<int64_t>> VideoPixels::DecodeFrames(
    OpenDecoder& state, std::span<const int64_t> frames, const DecodeSession::Sink& sink) const {
  const bool sequential = std::exchange(shared_.Lock()->sequential, false);
  const std::shared_ptr<const ClipRun> run = shared_.Lock()->run;
  if (run && state.gpu == nullptr) {
    const FrameRings::Video video = {source_, file_, options_.threads, options_.skip_unwanted};
    int64_t packets = 0;
    FF_ASSIGN_OR_RETURN(const std::vector<int64_t> left,
                        run->rings->Serve(*run, video, frames, sink, packets));
    CountPackets(packets);
    return state.session->Decode(left, sequential, sink);
  }
  const bool may_spread = options_.threads > 1 && state.gpu == nullptr;
  if (FrameGroups groups = may_spread ? GroupsWorthThreads(file_->index, frames) : FrameGroups();
      !groups.empty()) {
    ParallelDecode spread = {source_, file_, options_.threads, options_.skip_unwanted};
    FF_ASSIGN_OR_RETURN(const std::vector<int64_t> doubtful, spread.Run(std::move(groups), sink));
    CountPackets(spread.packets_decoded);
    // The reader's own session must learn of any damage, to choose stand-ins.
    return state.session->Decode(doubtful, sequential, sink);
  }
  size_t delivered = 0;
  const auto count_and_deliver = [&](int64_t frame, const AVFrame& pixels) {
    ++delivered;
    return sink(frame, pixels);
  };
  auto lost = state.session->Decode(frames, sequential, count_and_deliver);
  const std::optional<std::string> reason = DetailOf(lost.status(), Mark::kNeedsTheCpu);
  if (!reason) return lost;
  shared_.Lock()->fallback_reason = *reason;
  state.gpu->NoteFallback(name(), *reason);
  DecodeOn(state, nullptr);
  // A GPU gives frames in order, and calls none lost.
  return state.session->Decode(frames.subspan(delivered), sequential, sink);
}

absl::Status VideoPixels::Deliver(OpenDecoder& state, const AVFrame& pixels, Targets targets,
                                  GpuStaging* staging) const {
  if (staging == nullptr) return state.converter->Render(pixels, targets);
  if (pixels.format == AV_PIX_FMT_CUDA)
    return StageNvdecFrame(pixels, *file_, options_.tone_map, targets, *staging);
  shared_.Lock()->frames_uploaded += std::ssize(targets);
  return staging->AddRendered(targets, Work::kFramesDecodedOnCpu, [&](GpuStaging::Targets placed) {
    return state.converter->Render(pixels, placed);
  });
}

absl::Status VideoPixels::RenderKept(OpenDecoder& state, std::vector<FrameTarget>& targets) const {
  const std::string source = identity();
  std::vector<FrameTarget> rest;
  for (auto next = targets.begin(); next != targets.end();) {
    const std::span same =
        std::ranges::equal_range(next, targets.end(), next->frame, {}, &FrameTarget::frame);
    const FrameTarget* const cached = TargetWithCache(same);
    if (const auto kept = cached ? cached->cache->Find({source, next->frame}) : nullptr) {
      FF_RETURN_IF_ERROR(state.converter->Render(*static_cast<const AVFrame*>(kept.get()), same));
    } else {
      rest.insert(rest.end(), same.begin(), same.end());
    }
    next += std::ssize(same);
  }
  targets = std::move(rest);
  return absl::OkStatus();
}

absl::Status VideoPixels::RenderWith(OpenDecoder& state, std::vector<FrameTarget> targets,
                                     GpuStaging* staging) const {
  const bool uses_cache = staging == nullptr && TargetWithCache(targets) != nullptr;
  if (uses_cache) {
    std::ranges::sort(targets, {}, &FrameTarget::frame);
    FF_RETURN_IF_ERROR(RenderKept(state, targets));
  }
  const auto render = [&](int64_t frame, const AVFrame& pixels) {
    const std::span same = std::ranges::equal_range(targets, frame, {}, &FrameTarget::frame);
    const FrameTarget* const cached = uses_cache ? TargetWithCache(same) : nullptr;
    if (cached != nullptr && cached->keeps_frame)
      cached->cache->Insert({identity(), frame}, SharedFrame(pixels), BytesHeldBy(pixels));
    return Deliver(state, pixels, same, staging);
  };
  std::vector<int64_t> replaced;
  // Later rounds fill the targets of lost frames with stand-ins, which may prove lost in turn.
  for (bool first_round = true; !targets.empty(); first_round = false) {
    std::ranges::sort(targets, {}, &FrameTarget::frame);
    std::vector<int64_t> frames;
    for (const FrameTarget& target : targets) {
      if (frames.empty() || frames.back() != target.frame) frames.push_back(target.frame);
    }
    const ShortageWatch watch;
    const bool knew_of_table = file_->table_misleads();
    FF_ASSIGN_OR_RETURN(std::vector<int64_t> lost, DecodeFrames(state, frames, render));
    // The frames that came before the table proved misleading may have been wrong.
    if (file_->table_misleads() && !knew_of_table) {
      FF_ASSIGN_OR_RETURN(lost, DecodeFrames(state, frames, render));
    }
    if (!lost.empty() && watch.saw_shortage()) return OutOfMemory();
    if (first_round) replaced = lost;
    if (first_round && !lost.empty() && options_.fault_tolerance != 0)
      FF_RETURN_IF_ERROR(Tolerate(lost));
    std::erase_if(targets, [&](const FrameTarget& target) {
      return !std::ranges::binary_search(lost, target.frame);
    });
    for (FrameTarget& target : targets) {
      const auto stand_in = StandIn(*state.session, target.frame, std::ssize(file_->index.frames));
      // Damage that reaches back before the last frames is more than a cut.
      if (options_.fault_tolerance == 0 &&
          !(stand_in && IsAtCutEnd(std::min(*stand_in + 1, target.frame))))
        return LostFrameError(replaced[0]);
      if (!stand_in) return DataLoss("none of its frames can be decoded");
      target.frame = *stand_in;
    }
  }
  if (!replaced.empty()) shared_.Lock()->substituted.insert(replaced.begin(), replaced.end());
  return absl::OkStatus();
}

// A cut spoils the last packet. That costs its frame, and those that the decoder still held.
bool VideoPixels::IsAtCutEnd(int64_t frame) const {
  const int64_t frames_spoilt = 2 + file_->stream.codec->video_delay;
  return options_.tolerate_cut_end && !file_->index.in_place &&
         frame >= std::ssize(file_->index.frames) - frames_spoilt;
}

absl::Status VideoPixels::LostFrameError(int64_t frame) const {
  return DataLoss("frame ", frame, " of ", std::ssize(file_->index.frames),
                  " is lost: the video is damaged or cut short there");
}

absl::Status VideoPixels::Tolerate(const std::vector<int64_t>& lost) const {
  const double tolerance = options_.fault_tolerance;
  const int64_t frames = std::ssize(file_->index.frames);
  const auto shared = shared_.Lock();
  std::set<int64_t> all = shared->substituted;
  all.insert(lost.begin(), lost.end());
  const double allowed =
      std::trunc(tolerance < 1 ? tolerance * static_cast<double>(frames) : tolerance);
  if (tolerance > 0 && static_cast<double>(all.size()) > allowed) {
    return Marked(LimitExceeded(all.size(),
                                " frames are lost to damage, and fault_tolerance allows ", allowed),
                  Mark::kTooManyLostFrames);
  }
  shared->substituted = std::move(all);
  return absl::OkStatus();
}

std::vector<int64_t> VideoPixels::substituted_frames() const {
  const auto shared = shared_.Lock();
  return {shared->substituted.begin(), shared->substituted.end()};
}

}  // namespace framefeed::internal

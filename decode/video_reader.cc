#include "framefeed/decode/video_reader.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "framefeed/core/limits.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/cpu_count.h"
#include "framefeed/decode/internal/cache/cached_description.h"
#include "framefeed/decode/internal/video/index_store.h"
#include "framefeed/decode/internal/video/video_pixels.h"
#include "framefeed/kernels/gpu/gpu.h"

namespace framefeed {
namespace {

using internal::VideoFile;
using internal::VideoIndex;

// An idle reader keeps its pool, so only results up to the size of a 4K frame go through it.
constexpr int64_t kMostPixelsPooled = int64_t{4096} * 2160;

absl::Status CheckOptions(const VideoReaderOptions& options) {
  if (options.threads < 0 || options.threads > limits::kThreads) {
    return InvalidArgument("threads must be from 0 to ", limits::kThreads);
  }
  if (options.dtype != DType::kUint8 && options.dtype != DType::kFloat32 && !IsHalf(options.dtype))
    return InvalidArgument("dtype must be uint8, float32, float16 or bfloat16");
  FF_RETURN_IF_ERROR(internal::Gpu::Of(options.device).status());
  return std::isnan(options.fault_tolerance) ? InvalidArgument("fault_tolerance is not a number")
                                             : absl::OkStatus();
}

absl::StatusOr<Size> OutputSize(const VideoFile& file, const VideoReaderOptions& options) {
  Size size = file.visible_size;
  if (const AVRational aspect = file.stream.pixel_aspect; options.square_pixels && aspect.num > 0) {
    size.width =
        static_cast<int>(std::clamp<double>(std::round(size.width * av_q2d(aspect)), 1, 1e9));
  }
  size = file.stream.orientation.Apply(size);
  if (options.height > 0) size.height = options.height;
  if (options.width > 0) size.width = options.width;
  FF_RETURN_IF_ERROR(CheckFrameSize(size.height, size.width));
  return size;
}

}  // namespace

VideoReader::VideoReader(std::shared_ptr<const internal::VideoPixels> pixels,
                         std::shared_ptr<const internal::IndexStore> indexes, Size frame_size,
                         const VideoReaderOptions& options)
    : FrameSource(options.device, options.dtype),
      pixels_(std::move(pixels)),
      indexes_(std::move(indexes)),
      frame_size_(frame_size) {}

absl::StatusOr<std::shared_ptr<VideoReader>> VideoReader::Open(
    const std::string& path, const VideoReaderOptions& options) try {
  FF_ASSIGN_OR_RETURN(auto source, OpenFile(path, options.resources));
  return Open(std::move(source), options);
} catch (...) {
  return internal::StatusOfException();
}

absl::StatusOr<std::shared_ptr<VideoReader>> VideoReader::Open(
    std::shared_ptr<const ByteSource> source, const VideoReaderOptions& options) try {
  FF_RETURN_IF_ERROR(CheckOptions(options));
  const auto indexes = options.index_cache ? options.index_cache->store_ : IndexCache("", 0).store_;
  internal::IndexStore::Request request = {source, std::max(options.stream, -1),
                                           options.index_by_decoding};
  const std::optional<internal::CacheKey> key =
      options.resources.cache ? internal::KeyOfVideo(*source, request.stream, request.by_decoding)
                              : std::nullopt;
  if (key) {
    request.cache = options.resources.cache.get();
    request.key = *key;
  }
  std::unique_ptr<internal::Demuxer> demuxer;
  FF_ASSIGN_OR_RETURN(auto file,
                      WithContext(indexes->DescribeVideo(request, demuxer), source->name()));
  FF_ASSIGN_OR_RETURN(const Size size, WithContext(OutputSize(*file, options), source->name()));
  const internal::VideoPixels::Options decoding = {
      .threads = options.threads > 0 ? options.threads : std::min(UsableCores(), 8),
      .skip_unwanted = options.skip_unwanted,
      .tone_map = options.tone_map,
      .fault_tolerance = options.fault_tolerance,
      .tolerate_cut_end = options.tolerate_cut_end,
      .pool = indexes->pool(),
      .short_side = options.resources.short_side,
      .cached =
          key ? std::make_shared<internal::CachedVideo>(options.resources, *key, file) : nullptr};
  auto pixels = std::make_shared<internal::VideoPixels>(std::move(source), std::move(file),
                                                        std::move(demuxer), decoding);
  return std::shared_ptr<VideoReader>(new VideoReader(std::move(pixels), indexes, size, options));
} catch (...) {
  return internal::StatusOfException();
}

int64_t VideoReader::size() const { return std::ssize(pixels_->file().index.frames); }

Rational VideoReader::frame_rate() const { return pixels_->file().frame_rate; }

bool VideoReader::has_constant_rate() const { return pixels_->file().has_constant_rate; }

double VideoReader::time_rounding() const { return pixels_->file().time_rounding; }

void VideoReader::ReadAsPartOf(std::shared_ptr<const internal::ClipRun> run) const {
  pixels_->ReadAsPartOf(std::move(run));
}

double VideoReader::duration() const { return Timestamp(-1)->end; }

VideoInfo VideoReader::info() const {
  constexpr const char* kMethods[] = {"table", "scan", "decode"};
  const VideoFile& file = pixels_->file();
  return {.container = file.stream.container,
          .codec = avcodec_get_name(file.stream.codec->codec_id),
          .stream = file.stream.number,
          .index_method = kMethods[static_cast<int>(file.index.method)],
          .start_time = file.start_time,
          .stated_duration = file.stream.stated_duration,
          .table_misleads = file.table_misleads()};
}

const std::string& VideoReader::name() const { return pixels_->name(); }

Picture VideoReader::ClipOf(std::vector<int64_t> frames, int clips) const {
  return ClipAt(std::move(frames), clips, frame_size_, Filter::kAntialiasLinear);
}

Picture VideoReader::ClipAt(std::vector<int64_t> frames, int clips, Size size,
                            Filter filter) const {
  for (const int64_t frame : frames) FF_REQUIRE(frame >= 0 && frame < this->size());
  Picture picture = Picture::Clip(pixels_, std::move(frames), clips);
  std::ignore = picture.TryResize(size, filter);  // A first resize folds.
  if (dtype() != DType::kUint8) picture.ScaleToUnitRange();
  return picture;
}

absl::StatusOr<Tensor> VideoReader::GetBatch(std::span<const int64_t> indices) {
  return GetResized(indices, frame_size_);
}

absl::StatusOr<Tensor> VideoReader::ReadResized(std::span<const int64_t> indices, Size size,
                                                Filter filter) {
  FF_ASSIGN_OR_RETURN(std::vector<int64_t> frames, ResolveAll(indices));
  const int64_t next = frames.empty() ? 0 : std::ranges::max(frames) + 1;
  const Picture picture = ClipAt(std::move(frames), /*clips=*/1, size, filter);
  const int64_t pixels = std::ssize(indices) * size.height * size.width;
  FF_ASSIGN_OR_RETURN(
      Tensor batch,
      WithContext(Render(picture, pixels <= kMostPixelsPooled ? &pool_ : nullptr), name()));
  if (next > 0) cursor_ = next;
  return batch;
}

absl::StatusOr<std::optional<Tensor>> VideoReader::Next() try {
  // The cursor moves first: concurrent callers get distinct frames, and a lost one can be passed.
  int64_t index = cursor_;
  while (index < size() && !cursor_.compare_exchange_weak(index, index + 1)) {
  }
  if (index >= size()) return std::nullopt;
  pixels_->ExpectSequence();
  FF_ASSIGN_OR_RETURN(const Picture picture, Defer({&index, 1}));
  FF_ASSIGN_OR_RETURN(const Tensor frames, Render(picture, &pool_));
  return frames.Row(0);
} catch (...) {
  return internal::StatusOfException();
}

absl::Status VideoReader::Seek(int64_t index) {
  FF_ASSIGN_OR_RETURN(cursor_, Resolve(index, /*from_end=*/false));
  return absl::OkStatus();
}

absl::Status VideoReader::SeekToKeyFrame(int64_t index) {
  FF_RETURN_IF_ERROR(Resolve(index, /*from_end=*/false).status());
  return Seek(KeyFrameNearest(index, {0, index}));
}

absl::Status VideoReader::Skip(int64_t count) {
  if (count <= 0) return InvalidArgument("the number of frames to skip must be positive");
  cursor_ = std::min(cursor_ + std::min(count, size()), size());
  return absl::OkStatus();
}

std::vector<int64_t> VideoReader::KeyFrames() const {
  const VideoIndex& index = pixels_->file().index;
  std::vector<int64_t> keys = {0};
  for (const VideoIndex::Entry& entry : index.entries) {
    if (const int64_t frame = index.packets[entry.packet].frame; frame > keys.back())
      keys.push_back(frame);
  }
  return keys;
}

int64_t VideoReader::KeyFrameNearest(int64_t frame, FrameRange within) const {
  const VideoIndex& index = pixels_->file().index;
  const auto later =
      std::ranges::upper_bound(index.entries, frame, {}, &VideoIndex::Entry::first_frame);
  // An edit list may hide an entry's own frame, which is then -1.
  const auto frame_of = [&](const VideoIndex::Entry& entry) {
    return index.packets[entry.packet].frame;
  };
  int64_t before = 0;
  for (auto entry = later; before <= 0 && entry != index.entries.begin();)
    before = std::max(frame_of(*--entry), 0);
  const int64_t after = later == index.entries.end() ? -1 : frame_of(*later);
  const bool has_before = before >= within.first && before <= frame;
  const bool has_after = after > frame && after <= within.last;
  if (has_after && (!has_before || after - frame < frame - before)) return after;
  return has_before ? before : within.first;
}

absl::StatusOr<TimeSpan> VideoReader::Timestamp(int64_t index) const {
  FF_ASSIGN_OR_RETURN(const int64_t resolved, Resolve(index));
  const VideoFile& file = pixels_->file();
  const VideoIndex::Frame frame = file.index.frames[resolved];
  return TimeSpan{file.Seconds(frame.time), file.Seconds(frame.time + frame.duration)};
}

absl::StatusOr<AudioReader> VideoReader::Audio(const AudioReaderOptions& options) const try {
  FF_ASSIGN_OR_RETURN(auto sound, WithContext(indexes_->DescribeAudio(pixels_->source()), name()));
  return AudioReader::Of(pixels_->source(), std::move(sound), pixels_->shared_file(), options);
} catch (...) {
  return internal::StatusOfException();
}

std::vector<int64_t> VideoReader::SubstitutedFrames() const {
  return pixels_->substituted_frames();
}

int64_t VideoReader::PacketsDecoded() const { return pixels_->packets_decoded(); }

int64_t VideoReader::FramesUploaded() const { return pixels_->frames_uploaded(); }

std::string VideoReader::CpuFallbackReason() const { return pixels_->fallback_reason(); }

void SetFfmpegLogLevel(int level) {
  internal::QuietenFfmpeg();
  av_log_set_level(level);
}

VideoReaderOptions internal::ReadingForSamples(const Resources& resources) {
  return {.threads = 1,  // The loader's threads already fill the cores.
          .index_cache =
              std::make_shared<IndexCache>("", IndexCache::kUsualMemoryBytes, /*open_readers=*/16),
          .resources = resources};
}

}  // namespace framefeed

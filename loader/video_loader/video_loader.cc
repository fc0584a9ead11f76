#include "framefeed/loader/video_loader/video_loader.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "framefeed/core/limits.h"
#include "framefeed/core/lru_cache.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/ordered_workers.h"
#include "framefeed/pipeline/rank_choice.h"
#include "framefeed/render/render.h"

namespace framefeed {
namespace {

constexpr int kMostPrefetched = 4096;

struct Setup {
  std::vector<std::string> paths;
  VideoLoaderOptions options;
  FrameGrid grid;
  std::vector<int64_t> counts;
};

// One device's part of the work. Its batches are read one at a time and in order, because a video
// read forward by one decoder never has to seek; the decoder's own threads use the other cores.
struct Lane {
  std::mutex mutex;
  std::condition_variable turn_over;
  int64_t done = 0;
  LruCache<int64_t, VideoReader> open;
};

std::vector<GridBatch> RanksShareOf(const std::vector<GridBatch>& all,
                                    const VideoLoaderOptions& options) {
  std::vector<GridBatch> own;
  for (size_t step = 0; step < all.size(); step += options.world_size.value_or(1))
    own.push_back(all[(step + options.rank.value_or(0)) % all.size()]);
  return own;
}

// One order of the batches.
struct Pass {
  Pass(std::shared_ptr<const Setup> shared, uint64_t number)
      : setup(std::move(shared)),
        order(RanksShareOf(OrderBatches(setup->counts, setup->options.shuffle,
                                        Random(setup->options.seed).Derive(number)),
                           setup->options)),
        ring(setup->options.prefetch + 1),
        lanes(setup->options.devices.size()) {
    std::vector<int64_t> counts(lanes.size());
    for (const GridBatch& batch : order) turns.push_back(counts[batch.video % lanes.size()]++);
  }

  void Produce(int64_t number) {
    Lane& lane = lanes[order[number].video % lanes.size()];
    std::unique_lock lock(lane.mutex);
    lane.turn_over.wait(lock, [&] { return lane.done == turns[number]; });
    Slot(number) = internal::Guarded([&] { return Read(order[number], lane.open); });
    ++lane.done;
    lane.turn_over.notify_all();
  }

  absl::StatusOr<VideoLoader::Batch>& Slot(int64_t number) {
    return ring[number % std::ssize(ring)];
  }

  absl::StatusOr<VideoLoader::Batch> Read(const GridBatch& batch,
                                          LruCache<int64_t, VideoReader>& open) {
    VideoReaderOptions options = setup->options.reader;
    options.device = setup->options.devices[batch.video % lanes.size()];
    std::shared_ptr<VideoReader> reader = open.Find(batch.video);
    if (!reader) {
      FF_ASSIGN_OR_RETURN(reader, VideoReader::Open(setup->paths[batch.video], options));
      open.Insert(batch.video, reader, 1,
                  std::max<int64_t>(setup->options.max_open / std::ssize(lanes), 1));
    }
    const std::vector<int64_t> frames = setup->grid.FramesOf(batch.batch);
    FF_ASSIGN_OR_RETURN(const Picture picture, reader->Defer(frames));
    FF_ASSIGN_OR_RETURN(Tensor pixels,
                        internal::Render(picture, options.device, options.dtype, &pool));
    std::vector<int64_t> indices;
    for (const int64_t frame : frames) indices.insert(indices.end(), {batch.video, frame});
    return VideoLoader::Batch{std::move(pixels),
                              Tensor::Of(std::move(indices), {std::ssize(frames), 2})};
  }

  std::shared_ptr<const Setup> setup;
  std::vector<GridBatch> order;
  std::vector<absl::StatusOr<VideoLoader::Batch>> ring;
  std::vector<Lane> lanes;
  std::vector<int64_t> turns;  // Each batch's number within its lane.
  BufferPool pool{2};
};

}  // namespace

struct VideoLoader::Impl {
  void Prefetch() {
    workers->Allow(std::min(next + setup->options.prefetch, std::ssize(pass->order)));
  }

  std::shared_ptr<const Setup> setup;
  uint64_t passes = 0;
  std::shared_ptr<Pass> pass;
  std::optional<internal::OrderedWorkers> workers;
  int64_t next = 0;
};

absl::StatusOr<VideoLoader> VideoLoader::Create(std::vector<std::string> paths,
                                                VideoLoaderOptions options) try {
  if (paths.empty()) return InvalidArgument("the list of videos is empty");
  if (options.batch_size < 1 || options.batch_size > limits::kRequestFrames ||
      options.max_open < 1) {
    return InvalidArgument("batch_size must be from 1 to ", limits::kRequestFrames,
                           ", and max_open at least 1");
  }
  FF_RETURN_IF_ERROR(internal::CheckRankIsChosen(internal::LaunchedRanks(),
                                                 options.rank.has_value(), options.world_size));
  if (const int rank = options.rank.value_or(0); rank < 0 || rank >= options.world_size.value_or(1))
    return InvalidArgument("rank must be from 0 to below world_size");
  if (options.devices.empty()) options.devices = {options.reader.device};
  if (std::ssize(options.devices) > limits::kThreads)
    return LimitExceeded("there are more than ", limits::kThreads, " devices");
  for (const Device device : options.devices)
    FF_RETURN_IF_ERROR(internal::Gpu::Of(device).status());
  options.prefetch = std::clamp(options.prefetch, 0, kMostPrefetched);
  if (!options.reader.index_cache) options.reader.index_cache = std::make_shared<IndexCache>("");
  const FrameGrid grid = {options.batch_size, std::max(options.interval, 0),
                          std::max(options.skip, 0)};
  std::vector<int64_t> counts;
  for (const std::string& path : paths) {
    options.reader.device = options.devices[counts.size() % options.devices.size()];
    FF_ASSIGN_OR_RETURN(const auto reader, VideoReader::Open(path, options.reader));
    counts.push_back(grid.BatchCount(reader->size()));
  }
  VideoLoader loader(std::make_shared<Impl>());
  loader.impl_->setup =
      std::make_shared<Setup>(Setup{std::move(paths), std::move(options), grid, std::move(counts)});
  loader.Reset();
  return loader;
} catch (...) {
  return internal::StatusOfException();
}

int64_t VideoLoader::size() const { return std::ssize(impl_->pass->order); }

absl::StatusOr<std::optional<VideoLoader::Batch>> VideoLoader::Next() {
  if (impl_->next == size()) return std::nullopt;
  FF_RETURN_IF_ERROR(impl_->workers->Await(impl_->next + 1));
  absl::StatusOr<Batch> batch = std::move(impl_->pass->Slot(impl_->next++));
  impl_->Prefetch();
  return batch;
}

void VideoLoader::Reset() {
  impl_->workers.reset();
  impl_->next = 0;
  impl_->pass = std::make_shared<Pass>(impl_->setup, impl_->passes++);
  impl_->workers.emplace(static_cast<int>(impl_->pass->lanes.size()),
                         [pass = impl_->pass](int64_t number) { pass->Produce(number); });
  impl_->Prefetch();
}

}  // namespace framefeed

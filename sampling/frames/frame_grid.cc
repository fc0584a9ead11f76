#include "framefeed/sampling/frames/frame_grid.h"

namespace framefeed {
namespace {

// From one batch's first frame to the next one's.
int64_t Period(const FrameGrid& grid) {
  return (grid.batch_size - 1) * (int64_t{grid.interval} + 1) + 1 + grid.skip;
}

}  // namespace

int64_t FrameGrid::BatchCount(int64_t frames) const { return (frames + skip) / Period(*this); }

std::vector<int64_t> FrameGrid::FramesOf(int64_t batch) const {
  std::vector<int64_t> frames(batch_size);
  for (int i = 0; i < batch_size; ++i)
    frames[i] = batch * Period(*this) + i * (int64_t{interval} + 1);
  return frames;
}

std::vector<GridBatch> OrderBatches(std::span<const int64_t> counts, GridShuffle shuffle,
                                    Random random) {
  std::vector<GridBatch> order;
  for (int64_t video = 0; video < std::ssize(counts); ++video) {
    for (int64_t batch = 0; batch < counts[video]; ++batch) order.push_back({video, batch});
    if (shuffle == GridShuffle::kWithinVideo) random.Shuffle(std::span(order).last(counts[video]));
  }
  if (shuffle == GridShuffle::kAll || shuffle == GridShuffle::kInterleave) {
    random.Shuffle(std::span(order));
  }
  if (shuffle == GridShuffle::kInterleave) {
    std::vector<int64_t> next(counts.size());
    for (GridBatch& turn : order) turn.batch = next[turn.video]++;
  }
  return order;
}

}  // namespace framefeed

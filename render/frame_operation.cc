#include "framefeed/render/frame_operation.h"

namespace framefeed::internal {

std::vector<Rect> RegionsFor(const FrameOperations& operations, const Rect& wanted, Size size) {
  std::vector<Rect> regions(operations.size() + 1, wanted);
  for (int64_t i = std::ssize(operations) - 1; i >= 0; --i)
    regions[i] = operations[i].reads ? operations[i].reads(regions[i + 1], size) : regions[i + 1];
  return regions;
}

kernels::LevelPlanes WorkFrame::Run(const FrameOperations& operations,
                                    std::span<const Rect> regions, kernels::LevelPlanes pixels,
                                    kernels::LevelPlanes spare) {
  WorkFrame frame;
  frame.pixels_ = pixels;
  frame.spare_ = spare;
  for (size_t i = 0; i < operations.size(); ++i) {
    frame.read_ = regions[i];
    frame.wanted_ = regions[i + 1];
    operations[i].run(frame);
  }
  frame.read_ = regions.back();
  return frame.Pixels();
}

void WorkFrame::Map(int channel, const kernels::LevelTable& table) {
  std::optional<kernels::LevelTable>& pending = pending_[channel];
  if (pending) {
    kernels::LookUp(table, *pending);
  } else {
    pending = table;
  }
}

const kernels::LevelPlanes& WorkFrame::Pixels() {
  for (int c = 0; c < channels(); ++c) {
    if (const auto table = std::exchange(pending_[c], std::nullopt))
      kernels::LookUp(*table, pixels_.Rows(c, read_));
  }
  return pixels_;
}

std::pair<kernels::LevelPlanes, kernels::LevelPlanes> WorkFrame::Turn() {
  const kernels::LevelPlanes present = Pixels();
  std::swap(pixels_, spare_);
  return {present, pixels_};
}

}  // namespace framefeed::internal

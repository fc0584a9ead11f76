#include "framefeed/datasets/mosaic/tile_buffer.h"

#include <algorithm>

#include "framefeed/core/status.h"

namespace framefeed::internal {
namespace {

constexpr int64_t kMostBytes = 1 << 30;
// Images differ in size, so the memory of the one that has just left may not fit the next.
constexpr int kIdleBuffers = 8;

}  // namespace

TileBuffer::TileBuffer(int count, Size largest)
    : capacity_(
          std::min<int64_t>(count, kMostBytes / (int64_t{3} * largest.height * largest.width))),
      pool_(kIdleBuffers) {}

bool TileBuffer::Suits(const Picture& picture) {
  const View& view = picture.internal_views()[0];
  return !picture.is_clip() && view.source->inputs().empty() &&
         view.source->GroupOf(view.frames[0]).has_value();
}

absl::StatusOr<Tensor> TileBuffer::Render(const Picture& picture, int64_t row,
                                          int64_t epoch) const {
  const View& view = picture.internal_views()[0];
  Key key = {row, epoch, view.frames[0], view.recipe, view.source->identity()};
  if (std::optional<Tensor> kept = Find(key, *entries_.Lock())) return *std::move(kept);
  FF_ASSIGN_OR_RETURN(Tensor pixels, picture.Render(&pool_));
  const auto entries = entries_.Lock();
  if (!Find(key, *entries)) entries->emplace_back(std::move(key), pixels);
  if (std::ssize(*entries) > capacity_) entries->pop_front();
  return pixels;
}

std::optional<Tensor> TileBuffer::Find(const Key& key, const Entries& entries) {
  const auto found = std::ranges::find(entries, key, &Entries::value_type::first);
  return found == entries.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace framefeed::internal

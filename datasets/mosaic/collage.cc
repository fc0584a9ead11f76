#include "framefeed/datasets/mosaic/collage.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include "framefeed/core/bad_sample.h"
#include "framefeed/core/data/render_pass.h"
#include "framefeed/core/status.h"
#include "framefeed/datasets/mosaic/band_collage.h"
#include "framefeed/kernels/level_planes.h"
#include "framefeed/kernels/renderer.h"
#include "framefeed/render/scratch.h"

namespace framefeed::internal {

namespace {

class CollagePixels final : public PixelSource {
 public:
  // Requires tiles in the layout kTCHW.
  CollagePixels(std::vector<Tile> tiles, Size canvas, const ChannelValues& fill)
      : tiles_(std::move(tiles)), canvas_(canvas), fill_(fill) {}

  PixelFormat format() const override { return {.size = canvas_, .channels = channels()}; }

  absl::Status Decode(Targets targets, RenderPass&) const override {
    std::vector<Tensor> rendered;
    // A frame is pasted from all its tiles at once, so those need a pass of their own.
    RenderPass pass;
    const KeepFrames keep = targets[0].keeps_frame ? KeepFrames::kYes : KeepFrames::kNo;
    for (const Tile& tile : tiles_) {
      FF_ASSIGN_OR_RETURN(rendered.emplace_back(), Scratch(DType::kUint8, tile.picture.shape()));
      pass.Add(tile.picture, rendered.back().data(), keep, targets[0].cache);
    }
    if (const absl::Status status = pass.Run(); !status.ok()) return WithBlame(status);

    FF_ASSIGN_OR_RETURN(const Tensor memory,
                        Scratch(DType::kUint8, {channels(), canvas_.height, canvas_.width}));
    kernels::Planes planes;
    for (int c = 0; c < channels(); ++c) planes[c] = {memory.Row(c).data(), canvas_.width};
    for (int64_t pasted = -1; const FrameTarget& target : targets) {
      if (std::exchange(pasted, target.frame) != target.frame)
        Paste(rendered, target.frame, {memory.values<uint8_t>().data(), canvas_, channels()});
      kernels::Renderer({.size = canvas_, .channels = channels()}, *target.recipe)
          .Run(planes, target.buffer);
      FF_RETURN_IF_ERROR(target.Filled());
    }
    return absl::OkStatus();
  }

 private:
  int channels() const { return tiles_[0].picture.channels(); }

  // A pass does not tell which of its pictures failed, so each is rendered again alone.
  absl::Status WithBlame(const absl::Status& status) const {
    if (!CostsOnlyItsSample(status)) return status;
    for (const Tile& tile : tiles_) {
      if (const auto alone = tile.picture.Render(); !alone.ok())
        return BlameSample(alone.status(), tile.row);
    }
    return status;
  }

  void Paste(const std::vector<Tensor>& rendered, int64_t frame,
             const kernels::LevelPlanes& canvas) const {
    for (int c = 0; c < channels(); ++c)
      std::ranges::fill(canvas.Channel(c), static_cast<uint8_t>(std::lround(fill_[c])));
    for (size_t i = 0; i < tiles_.size(); ++i) {
      const auto& [picture, top, left, row] = tiles_[i];
      const Tensor pixels = picture.is_clip() ? rendered[i].Row(frame) : rendered[i];
      const kernels::LevelPlanes tile = {pixels.values<uint8_t>().data(), picture.size(),
                                         channels()};
      for (int c = 0; c < channels(); ++c) {
        for (int y = 0; y < tile.size.height; ++y)
          std::copy_n(tile.Row(c, y), tile.size.width, canvas.Row(c, top + y) + left);
      }
    }
  }

  std::vector<Tile> tiles_;
  Size canvas_;
  ChannelValues fill_;
};

}  // namespace

absl::StatusOr<Picture> Collage(std::vector<Tile> tiles, Size canvas, const ChannelValues& fill) {
  const Picture first = tiles[0].picture;
  const Matrix2x3 matrix = first.matrix().Then(Matrix2x3::Shift(tiles[0].left, tiles[0].top));
  for (Tile& tile : tiles) {
    const Picture& picture = tile.picture;
    if (picture.views() > 1)
      return InvalidArgument("a mosaic needs pictures with one view, not ",
                             Describe(picture.dtype(), picture.shape()));
    if (picture.is_clip() != first.is_clip() || picture.channels() != first.channels() ||
        picture.frames_per_view() != first.frames_per_view() || picture.dtype() != first.dtype()) {
      return InvalidArgument("one mosaic cannot hold both ", Describe(first.dtype(), first.shape()),
                             " and ", Describe(picture.dtype(), picture.shape()));
    }
    tile.picture.SetLayout(Layout::kTCHW);
  }
  std::vector<int64_t> frames(first.frames_per_view());
  std::iota(frames.begin(), frames.end(), 0);
  const bool is_plain =
      std::ranges::all_of(tiles, [](const Tile& tile) { return tile.picture.format().is_plain(); });
  const auto source = is_plain
                          ? std::make_shared<const CollagePixels>(std::move(tiles), canvas, fill)
                          : BandCollage(std::move(tiles), canvas, fill);
  Picture collage = first.is_clip() ? Picture::Clip(source, frames) : Picture::Images(source);
  collage.SetLayout(first.layout());
  collage.SetMatrix(0, matrix);
  collage.ShareFrames(first.frame_cache());
  return collage;
}

}  // namespace framefeed::internal

#include "framefeed/datasets/mosaic/band_collage.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/bad_sample.h"
#include "framefeed/core/data/rect_checks.h"
#include "framefeed/core/status.h"
#include "framefeed/kernels/band_renderer.h"
#include "framefeed/render/scratch.h"

namespace framefeed::internal {
namespace {

// It pastes the tiles as floats, which hold the fractions of levels too.
class BandCollagePixels final : public PixelSource {
 public:
  BandCollagePixels(std::vector<Tile> tiles, Size canvas, const ChannelValues& fill)
      : tiles_(std::move(tiles)), format_(tiles_[0].picture.format()), fill_(fill) {
    format_.size = canvas;
    for (Tile& tile : tiles_) {
      format_.KeepFractionsOf(tile.picture.format());
      tile.picture.Affine({1, 1, 1}, {0, 0, 0});
    }
  }

  PixelFormat format() const override { return format_; }

  absl::Status Decode(Targets targets, RenderPass&) const override {
    std::vector<Tensor> rendered;
    for (const Tile& tile : tiles_) {
      const absl::StatusOr<Tensor> pixels = tile.picture.Render();
      if (!pixels.ok()) return BlameSample(pixels.status(), tile.row);
      rendered.push_back(*pixels);
    }
    const auto [height, width] = format_.size;
    FF_ASSIGN_OR_RETURN(const Tensor canvas,
                        Scratch(DType::kFloat32, {format_.channels, height, width}));
    const kernels::BandFormat bands = {
        .size = format_.size, .channels = format_.channels, .shown_as = format_.dtype};
    const int64_t row_bytes = int64_t{sizeof(float)} * width;
    for (int64_t pasted = -1; const FrameTarget& target : targets) {
      if (std::exchange(pasted, target.frame) != target.frame)
        Paste(rendered, target.frame, canvas);
      kernels::BandRenderer(bands, *target.recipe)
          .Run({canvas.data(), row_bytes, row_bytes * height}, target.buffer);
      FF_RETURN_IF_ERROR(target.Filled());
    }
    return absl::OkStatus();
  }

 private:
  void Paste(const std::vector<Tensor>& rendered, int64_t frame, const Tensor& canvas) const {
    for (int c = 0; c < format_.channels; ++c) {
      const std::span<float> plane = canvas.Row(c).values<float>();
      std::ranges::fill(plane, fill_[c < 3 ? c : 0]);
      for (size_t i = 0; i < tiles_.size(); ++i) {
        const Tile& tile = tiles_[i];
        const auto [height, width] = tile.picture.size();
        const Rect seen = Overlap({tile.top, tile.left, height, width}, Whole(format_.size));
        const float* const from =
            rendered[i].values<float>().data() + (frame * format_.channels + c) * height * width;
        for (int64_t y = seen.top; y < seen.top + seen.height; ++y) {
          std::copy_n(from + (y - tile.top) * width + (seen.left - tile.left), seen.width,
                      plane.data() + y * format_.size.width + seen.left);
        }
      }
    }
  }

  std::vector<Tile> tiles_;
  PixelFormat format_;
  ChannelValues fill_;
};

}  // namespace

std::shared_ptr<const PixelSource> BandCollage(std::vector<Tile> tiles, Size canvas,
                                               const ChannelValues& fill) {
  return std::make_shared<BandCollagePixels>(std::move(tiles), canvas, fill);
}

}  // namespace framefeed::internal

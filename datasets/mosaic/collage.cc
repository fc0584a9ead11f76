#include "framefeed/datasets/mosaic/collage.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <deque>
#include <memory>
#include <numeric>
#include <span>
#include <utility>

#include "framefeed/core/bad_sample.h"
#include "framefeed/core/data/rect_checks.h"
#include "framefeed/core/data/render_pass.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/datasets/mosaic/band_collage.h"
#include "framefeed/kernels/renderer.h"
#include "framefeed/render/recipe_parts.h"
#include "framefeed/render/scratch.h"

namespace framefeed::internal {

namespace {

// The rendered pixels of a tile or of a part of it, and where they lie on the canvas.
struct Patch {
  Tensor pixels;  // In the layout kTCHW.
  Rect place;
};

// Whether a target takes planes of levels as they are, so that patches can be copied to it.
bool OnlyCropsAndPads(const FrameTarget& target, int channels) {
  const PixelRecipe& recipe = *target.recipe;
  return recipe.dtype == DType::kUint8 && !recipe.resizes() && !recipe.flip &&
         (channels == 1 || target.buffer.channel_stride != 1);
}

uint8_t LevelOf(float value) {
  return static_cast<uint8_t>(std::lround(std::clamp(value, 0.F, 255.F)));
}

class CollagePixels final : public PixelSource {
 public:
  // Requires tiles in the layout kTCHW.
  CollagePixels(std::vector<Tile> tiles, Size canvas, const ChannelValues& fill,
                TileSharing sharing)
      : tiles_(std::move(tiles)), canvas_(canvas), fill_(fill), sharing_(std::move(sharing)) {}

  PixelFormat format() const override { return {.size = canvas_, .channels = channels()}; }

  absl::Status Decode(Targets targets, RenderPass&) const override {
    Rect read;
    for (const FrameTarget& target : targets) read = Union(read, ReadBy(*target.recipe));
    FF_ASSIGN_OR_RETURN(const std::vector<Patch> patches, RenderTiles(read, targets[0]));

    const WorkScope transforming(Work::kTransforming);
    for (const FrameTarget& target : targets) {
      if (OnlyCropsAndPads(target, channels())) {
        Paint(patches, target.frame, *target.recipe, target.buffer);
      } else {
        FF_RETURN_IF_ERROR(RenderFromCanvas(patches, target));
      }
      FF_RETURN_IF_ERROR(target.Filled());
    }
    return absl::OkStatus();
  }

 private:
  int channels() const { return tiles_[0].picture.channels(); }
  kernels::ImageFormat KernelFormat() const { return {.size = canvas_, .channels = channels()}; }

  Rect ReadBy(const PixelRecipe& recipe) const {
    return recipe.window.height > 0 ? kernels::PixelsRead(KernelFormat(), recipe) : Rect{};
  }

  // The patches cover all that the tiles have within `read`. `like` tells how to cache frames.
  absl::StatusOr<std::vector<Patch>> RenderTiles(const Rect& read, const FrameTarget& like) const {
    std::vector<Patch> patches;
    std::deque<Picture> parts;
    // A frame is painted from all its tiles at once, so those need a pass of their own.
    RenderPass pass;
    for (const Tile& tile : tiles_) {
      const Rect seen = Overlap(tile.place(), read);
      if (seen.height == 0) continue;
      if (sharing_.buffer && TileBuffer::Suits(tile.picture)) {
        const absl::StatusOr<Tensor> whole =
            sharing_.buffer->Render(tile.picture, tile.row, sharing_.epoch);
        if (!whole.ok()) return BlameSample(whole.status(), tile.row);
        patches.push_back({*whole, tile.place()});
        continue;
      }
      Picture& part = parts.emplace_back(tile.picture);
      PixelRecipe& recipe = part.internal_views()[0].recipe;
      recipe = RecipeForPart(recipe,
                             {seen.top - tile.top, seen.left - tile.left, seen.height, seen.width});
      FF_ASSIGN_OR_RETURN(const Tensor pixels, Scratch(DType::kUint8, part.shape()));
      pass.Add(part, pixels.data(), like.keeps_frame ? KeepFrames::kYes : KeepFrames::kNo,
               like.cache);
      patches.push_back({pixels, seen});
    }
    if (const absl::Status status = pass.Run(); !status.ok()) return WithBlame(status);
    return patches;
  }

  // A pass does not tell which of its pictures failed, so each is rendered again alone.
  absl::Status WithBlame(const absl::Status& status) const {
    if (!CostsOnlyItsSample(status)) return status;
    for (const Tile& tile : tiles_) {
      if (const auto alone = tile.picture.Render(); !alone.ok())
        return BlameSample(alone.status(), tile.row);
    }
    return status;
  }

  // Requires a recipe that only crops and pads, and a buffer of planes.
  void Paint(std::span<const Patch> patches, int64_t frame, const PixelRecipe& recipe,
             const FrameBuffer& buffer) const {
    const Rect shown = {recipe.source.top + recipe.window.top,
                        recipe.source.left + recipe.window.left, recipe.window.height,
                        recipe.window.width};
    const int64_t width = recipe.canvas.width;
    for (int c = 0; c < channels(); ++c) {
      const uint8_t padding = LevelOf(recipe.fill[c]);
      const uint8_t bare = LevelOf(fill_[c]);
      auto* row = reinterpret_cast<uint8_t*>(buffer.data) + c * buffer.channel_stride;
      // A row is finished at once, so that painting over it costs only the fastest cache.
      for (int y = -recipe.top; y < recipe.canvas.height - recipe.top; ++y, row += width) {
        if (recipe.pads()) std::fill_n(row, width, padding);
        if (y < 0 || y >= shown.height) continue;
        std::fill_n(row + recipe.left, shown.width, bare);
        for (const auto& [pixels, place] : patches) {
          const Rect run = Overlap(place, {shown.top + y, shown.left, 1, shown.width});
          if (run.height == 0) continue;
          const int64_t line = (frame * channels() + c) * place.height + run.top - place.top;
          std::memcpy(row + recipe.left + (run.left - shown.left),
                      pixels.data() + line * place.width + (run.left - place.left), run.width);
        }
      }
    }
  }

  // Paints the part of the canvas that the target's recipe reads, and applies the recipe to that.
  absl::Status RenderFromCanvas(std::span<const Patch> patches, const FrameTarget& target) const {
    FF_ASSIGN_OR_RETURN(const Tensor memory,
                        Scratch(DType::kUint8, {channels(), canvas_.height, canvas_.width}));
    const Rect read = ReadBy(*target.recipe);
    Paint(patches, target.frame, RecipeForRows(PixelRecipe::Identity(canvas_, DType::kUint8), read),
          {memory.data() + int64_t{read.top} * canvas_.width,
           int64_t{canvas_.height} * canvas_.width});
    kernels::Planes planes;
    for (int c = 0; c < channels(); ++c) planes[c] = {memory.Row(c).data(), canvas_.width};
    kernels::Renderer(KernelFormat(), *target.recipe).Run(planes, target.buffer);
    return absl::OkStatus();
  }

  std::vector<Tile> tiles_;
  Size canvas_;
  ChannelValues fill_;
  TileSharing sharing_;
};

}  // namespace

absl::StatusOr<Picture> Collage(std::vector<Tile> tiles, Size canvas, const ChannelValues& fill,
                                TileSharing sharing) {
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
  const auto source = is_plain ? std::make_shared<const CollagePixels>(std::move(tiles), canvas,
                                                                       fill, std::move(sharing))
                               : BandCollage(std::move(tiles), canvas, fill);
  Picture collage = first.is_clip() ? Picture::Clip(source, frames) : Picture::Images(source);
  collage.SetLayout(first.layout());
  collage.SetMatrix(0, matrix);
  collage.ShareFrames(first.frame_cache());
  return collage;
}

}  // namespace framefeed::internal

#include "framefeed/transforms/base/flow.h"

#include <array>

#include "framefeed/transforms/picture_edits.h"

namespace framefeed::internal {

namespace {

using Vector = std::array<float, 2>;

// Defers replacing each vector by `change(x, y, vector)`, where x and y number its pixel.
template <typename Change>
void ChangeVectors(Masks& masks, const Change& change) {
  if (masks.kind != Masks::Kind::kFlow) return;
  Picture& flow = masks.pixels;
  const Layout layout = flow.layout();
  flow.SetLayout(Layout::kTCHW);
  EditFrames(flow, [change, size = flow.size()](const Tensor& pixels, int64_t) {
    float* across = pixels.Row(0).values<float>().data();
    float* down = pixels.Row(1).values<float>().data();
    for (int y = 0; y < size.height; ++y, across += size.width, down += size.width) {
      for (int x = 0; x < size.width; ++x) {
        const Vector changed = change(x, y, Vector{across[x], down[x]});
        across[x] = changed[0];
        down[x] = changed[1];
      }
    }
    return absl::OkStatus();
  });
  flow.SetLayout(layout);
}

// Whether a place, counted from the start of `length` pixels, shows their mirror image.
bool IsMirrored(int place, int length, Border border) {
  const int period = border == Border::kSymmetric ? length : length - 1;
  if (period == 0 || (place >= 0 && place < length)) return false;
  return (place < 0 ? period - place - 1 : place) / period % 2 == 1;
}

}  // namespace

void MoveFlow(const Matrix2x3& map, Masks& masks) {
  if (masks.kind != Masks::Kind::kFlow) return;
  if (map.xy == 0 && map.yx == 0)
    return masks.pixels.Affine({static_cast<float>(map.xx), static_cast<float>(map.yy), 1}, {});
  const Matrix2x3 linear = {.xx = map.xx, .xy = map.xy, .yx = map.yx, .yy = map.yy};
  ChangeVectors(masks, [linear](int, int, Vector old) { return linear.Apply(old[0], old[1]); });
}

void MoveFlow(const kernels::Homography& map, Masks& masks) {
  ChangeVectors(masks, [map](int x, int y, Vector old) {
    const auto from = map.Apply(x + 0.5, y + 0.5);
    const auto to = map.Apply(x + 0.5 + old[0], y + 0.5 + old[1]);
    return Vector{static_cast<float>(to[0] - from[0]), static_cast<float>(to[1] - from[1])};
  });
}

void MirrorFlowAround(const Rect& inner, Border border, Masks& masks) {
  if (border == Border::kEdge || inner.size() == masks.pixels.size()) return;
  ChangeVectors(masks, [inner, border](int x, int y, Vector old) {
    return Vector{IsMirrored(x - inner.left, inner.width, border) ? -old[0] : old[0],
                  IsMirrored(y - inner.top, inner.height, border) ? -old[1] : old[1]};
  });
}

}  // namespace framefeed::internal

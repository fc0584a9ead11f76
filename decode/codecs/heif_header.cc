#include "framefeed/decode/codecs/heif_header.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <utility>
#include <vector>

#include "absl/strings/match.h"

namespace framefeed::internal {
namespace {

// The picture as crops, turns and mirrorings leave it, in whichever order a file lists them.
class Shown {
 public:
  explicit Shown(Size coded) : size_(coded) {}

  void TurnAnticlockwise() {
    MoveCorner(size_.width, 0);
    across_ = std::exchange(down_, Reversed(across_));
    std::swap(size_.height, size_.width);
  }

  void Mirror(bool left_to_right) {
    MoveCorner(left_to_right ? size_.width : 0, left_to_right ? 0 : size_.height);
    Step& step = left_to_right ? across_ : down_;
    step = Reversed(step);
  }

  // A clean aperture has a width, a height, and the shifts of its centre, each as a fraction.
  void Crop(FieldReader& file, const Box& aperture) {
    const auto fraction = [&](int64_t number) {
      const int64_t at = aperture.start + 8 * number;
      return static_cast<int32_t>(file.Big(at, 4)) / static_cast<double>(file.Big(at + 4, 4));
    };
    const double width = std::round(fraction(0));
    const double height = std::round(fraction(1));
    const double spare_x = size_.width - width;
    const double spare_y = size_.height - height;
    const double left = std::floor(spare_x / 2 + fraction(2));
    const double top = std::floor(spare_y / 2 + fraction(3));
    const bool inside =
        width >= 1 && height >= 1 && left >= 0 && top >= 0 && left <= spare_x && top <= spare_y;
    if (!inside) return;
    MoveCorner(static_cast<int>(left), static_cast<int>(top));
    size_ = {static_cast<int>(height), static_cast<int>(width)};
  }

  // Where it lies in the coded picture.
  Rect crop() const {
    const int x = across_[0] * size_.width + down_[0] * size_.height;
    const int y = across_[1] * size_.width + down_[1] * size_.height;
    return {corner_[1] + std::min(y, 0), corner_[0] + std::min(x, 0), std::abs(y), std::abs(x)};
  }

  // EXIF's number.
  int orientation() const {
    constexpr int kNumbers[2][2][2] = {{{1, 4}, {2, 3}}, {{5, 8}, {6, 7}}};
    return kNumbers[across_[0] == 0][across_[0] + across_[1] < 0][down_[0] + down_[1] < 0];
  }

 private:
  using Step = std::array<int, 2>;  // The x and y of the coded picture.

  static Step Reversed(Step step) { return {-step[0], -step[1]}; }

  void MoveCorner(int across, int down) {
    for (int axis = 0; axis < 2; ++axis)
      corner_[axis] += across * across_[axis] + down * down_[axis];
  }

  Size size_;
  Step corner_ = {0, 0};
  Step across_ = {1, 0};
  Step down_ = {0, 1};
};

}  // namespace

std::optional<HeifKind> HeifKindOf(std::string_view start) {
  if (start.size() < 16 || start.substr(4, 4) != "ftyp") return std::nullopt;
  const auto has = [&](std::string_view brand) { return absl::StrContains(start, brand); };
  if (has("avif") || has("avis")) return HeifKind::kAvif;
  if (has("heic") || has("heix") || has("heim") || has("heis")) return HeifKind::kHeic;
  return std::nullopt;
}

HeifHeader ReadHeifHeader(const HeifItems& items, int64_t id) {
  FieldReader& file = items.file();
  const std::vector<Box> properties = items.PropertiesOf(id);
  // The cap is far beyond the limit on a side, and keeps sums in range.
  const auto side = [&](int64_t at) {
    return static_cast<int>(std::min<int64_t>(file.Big(at, 4), 1 << 30));
  };
  HeifHeader header;
  for (const Box& box : properties) {
    if (box.type == "ispe") header.coded = {side(box.start + 8), side(box.start + 4)};
    if (box.type == "hvcC") header.hevc_header = box;
    if (box.type == "colr" && file.Matches(box.start, "nclx"))
      header.colors = {static_cast<int>(file.Big(box.start + 8, 2)),
                       (file.Byte(box.start + 10) & 0x80) != 0};
  }
  Shown shown(header.coded);
  for (const Box& box : properties) {
    if (box.type == "clap") shown.Crop(file, box);
    if (box.type == "imir") shown.Mirror(/*left_to_right=*/(file.Byte(box.start) & 1) != 0);
    for (int turns = box.type == "irot" ? file.Byte(box.start) & 3 : 0; turns > 0; --turns)
      shown.TurnAnticlockwise();
  }
  header.crop = shown.crop();
  header.orientation = shown.orientation();
  return header;
}

}  // namespace framefeed::internal

#include "framefeed/python/native/map_pixels.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "framefeed/core/status.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed::python {

namespace {

constexpr int32_t kLargestExact = 1 << 24;

bool HasChannelsFor(Masks::Kind kind, int64_t channels) {
  return kind == Masks::Kind::kValues || channels == (kind == Masks::Kind::kFlow ? 2 : 1);
}

std::optional<Layout> LayoutOf(std::span<const int64_t> frame, Masks::Kind kind, Size size) {
  const auto has_size_at = [&](size_t axis) {
    return frame[axis] == size.height && frame[axis + 1] == size.width;
  };
  if (frame.size() == 2 && has_size_at(0) && HasChannelsFor(kind, 1)) return Layout::kTHW;
  if (frame.size() != 3) return std::nullopt;
  if (has_size_at(0) && HasChannelsFor(kind, frame[2])) return Layout::kTHWC;
  if (has_size_at(1) && HasChannelsFor(kind, frame[0])) return Layout::kTCHW;
  return std::nullopt;
}

template <typename Integer>
bool Holds(double number) {
  return number == std::floor(number) && number >= std::numeric_limits<Integer>::min() &&
         number <= std::numeric_limits<Integer>::max();
}

bool Holds(DType dtype, double number) {
  if (dtype == DType::kUint8) return Holds<uint8_t>(number);
  if (dtype == DType::kUint16) return Holds<uint16_t>(number);
  if (dtype == DType::kInt16) return Holds<int16_t>(number);
  return dtype != DType::kInt32 || Holds<int32_t>(number);
}

}  // namespace

absl::Status CheckMovesExactly(const Tensor& values) {
  if (values.dtype() != DType::kInt32 || values.size() == 0) return absl::OkStatus();
  const auto [least, most] = std::ranges::minmax(values.values<int32_t>());
  if (least >= -kLargestExact && most <= kLargestExact) return absl::OkStatus();
  return InvalidArgument("it has ", most > kLargestExact ? most : least,
                         ", and whole numbers must be within ", kLargestExact, " of 0");
}

absl::StatusOr<Picture> MapPixelsOf(const Tensor& values, Masks::Kind kind, const Picture& picture,
                                    std::optional<bool> has_frames) {
  FF_RETURN_IF_ERROR(CheckMovesExactly(values));
  const std::span<const int64_t> shape = values.shape();
  for (const bool is_clip : {true, false}) {
    const bool may_be_clip =
        picture.is_clip() && !shape.empty() && shape[0] == picture.frames_per_view();
    if (has_frames.value_or(is_clip) != is_clip || (is_clip && !may_be_clip)) continue;
    if (const auto layout = LayoutOf(shape.subspan(is_clip ? 1 : 0), kind, picture.size()))
      return PictureOf(values, *layout, is_clip);
  }
  const std::string sides = absl::StrCat(picture.size().height, ", ", picture.size().width);
  const char* const channels = kind == Masks::Kind::kFlow ? "2" : "C";
  return InvalidArgument(
      "it is ", Describe(values.dtype(), values.shape()), ", but its picture needs ",
      kind == Masks::Kind::kFlow ? "" : absl::StrCat("(", sides, ")"),
      kind == Masks::Kind::kValues ? ", " : "",
      kind == Masks::Kind::kDepth
          ? ""
          : absl::StrCat("(", sides, ", ", channels, ") or (", channels, ", ", sides, ")"),
      picture.is_clip() ? absl::StrCat(", or ", picture.frames_per_view(), " of those") : "");
}

absl::Status FitToKind(Masks& map) {
  const bool is_flow = map.kind == Masks::Kind::kFlow;
  if (!HasChannelsFor(map.kind, map.pixels.channels())) {
    return InvalidArgument(is_flow ? "flow has two channels" : "depth has one channel", ", not ",
                           map.pixels.channels(), "; decode the file yourself, and give the array");
  }
  if (is_flow || !Holds(map.pixels.dtype(), map.fill)) map.pixels.Affine({1, 1, 1}, {});
  return absl::OkStatus();
}

}  // namespace framefeed::python

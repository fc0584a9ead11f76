#include "framefeed/core/data/pixel_source.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"

namespace framefeed {

absl::Status CheckFrameSize(int64_t height, int64_t width) {
  if (height < 1 || width < 1) {
    return InvalidArgument("a ", width, "x", height, " picture has no pixels");
  }
  if (height > limits::kSide || width > limits::kSide || height * width > limits::kFramePixels) {
    return LimitExceeded("a ", width, "x", height, " picture is beyond the limit of ",
                         limits::kSide, " pixels a side and ", limits::kFramePixels, " in all");
  }
  return absl::OkStatus();
}

PixelRecipe PixelRecipe::Identity(Size size, DType dtype) {
  const Rect whole = {0, 0, size.height, size.width};
  return {.source = whole, .resized = size, .window = whole, .canvas = size, .dtype = dtype};
}

ChannelRecipe PixelRecipe::Channel(int channel) const {
  if (channel < 3) return {scale[channel], bias[channel], fill[channel]};
  return channel - 3 < std::ssize(more_channels) ? more_channels[channel - 3] : ChannelRecipe();
}

void PixelRecipe::SetChannel(int channel, const ChannelRecipe& values) {
  if (channel < 3) {
    scale[channel] = values.scale;
    bias[channel] = values.bias;
    fill[channel] = values.fill;
    return;
  }
  if (std::ssize(more_channels) < channel - 2) more_channels.resize(channel - 2);
  more_channels[channel - 3] = values;
}

const FrameTarget* internal::TargetWithCache(std::span<const FrameTarget> targets) {
  const auto found = std::ranges::find_if(
      targets, [](const FrameTarget& target) { return target.cache != nullptr; });
  return found == targets.end() ? nullptr : &*found;
}

PixelSource::PixelSource(std::vector<internal::View> inputs) : inputs_(std::move(inputs)) {
  static std::atomic<int64_t> sources_made = 0;
  serial_ = ++sources_made;
  for (const internal::View& input : inputs_) depth_ = std::max(depth_, input.source->depth() + 1);
}

std::string PixelSource::identity() const { return std::to_string(serial_); }

}  // namespace framefeed

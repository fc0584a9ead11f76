#include "framefeed/render/shared_frames.h"

#include <algorithm>
#include <vector>

namespace framefeed::internal {

void ShareFrames(Sample& sample, std::shared_ptr<FrameCache> cache) {
  std::vector<Picture*> pictures;
  for (auto& [key, value] : sample.fields) {
    auto* const picture = std::get_if<Picture>(&value);
    if (picture == nullptr) continue;
    pictures.push_back(picture);
    if (!cache) cache = picture->frame_cache();
  }
  if (!cache) cache = std::make_shared<FrameCache>();
  for (Picture* picture : pictures) picture->ShareFrames(cache);
}

bool HoldsFrames(const Sample& sample) {
  return std::ranges::any_of(sample.fields, [](const auto& field) {
    const auto* const picture = std::get_if<Picture>(&field.second);
    return picture != nullptr && picture->frame_cache() && !picture->frame_cache()->empty();
  });
}

}  // namespace framefeed::internal

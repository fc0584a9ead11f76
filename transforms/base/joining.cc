#include "framefeed/transforms/base/joining.h"

#include "framefeed/core/status.h"
#include "framefeed/render/stage.h"

namespace framefeed::internal {

absl::StatusOr<Picture> JoinFrames(std::span<const Picture> pictures) {
  const Picture& first = pictures[0];
  if (pictures.size() == 1) return first;
  for (const Picture& picture : pictures) {
    const bool fits = picture.is_clip() && picture.size() == first.size() &&
                      picture.dtype() == first.dtype() && picture.channels() == first.channels() &&
                      picture.views() == first.views() && picture.layout() == first.layout();
    if (!fits) {
      return InvalidArgument("cannot join the frames of ", Describe(first.dtype(), first.shape()),
                             " and ", Describe(picture.dtype(), picture.shape()));
    }
  }
  return JoinClips(pictures);
}

}  // namespace framefeed::internal

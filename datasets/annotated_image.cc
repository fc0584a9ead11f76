#include "framefeed/datasets/annotated_image.h"

#include "framefeed/core/status.h"
#include "framefeed/decode/image_reader.h"

namespace framefeed::internal {

absl::StatusOr<AnnotatedImage> OpenAsAnnotated(const std::string& path, ImageOptions options,
                                               const AnnotatedSize& annotated_size,
                                               std::string_view remedy) {
  options.exif_orientation = true;
  FF_ASSIGN_OR_RETURN(const auto upright, OpenImage(path, options));
  const int turn = TagTurnOf(*upright);
  if (turn == 1) return AnnotatedImage{upright};
  FF_ASSIGN_OR_RETURN(const std::optional<Size> annotated, annotated_size());
  const Size size = upright->frame_size();
  const Size stored = turn > 4 ? Size{size.width, size.height} : size;
  if (!annotated || size == stored) {
    return InvalidArgument(path, ": its EXIF orientation is ", turn,
                           ", and no size tells whether it was annotated upright or as stored; ",
                           remedy);
  }
  // The annotations may be for a smaller copy, so only the shape counts.
  const auto shape = [](Size sides) { return sides.width <=> sides.height; };
  if (shape(*annotated) == shape(size)) return AnnotatedImage{upright};
  options.exif_orientation = false;
  FF_ASSIGN_OR_RETURN(const auto as_stored, OpenImage(path, options));
  return AnnotatedImage{as_stored, /*upright=*/false};
}

}  // namespace framefeed::internal

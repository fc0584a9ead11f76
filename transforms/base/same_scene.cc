#include "framefeed/transforms/base/same_scene.h"

#include <algorithm>
#include <cmath>

#include "framefeed/core/status.h"

namespace framefeed::internal {

namespace {

// Each picture rounds its window to whole pixels of its own.
constexpr double kPixelsOfRounding = 1.5;

Picture* PictureIn(Sample& sample, const std::string& key) {
  const auto field = sample.fields.find(key);
  return field == sample.fields.end() ? nullptr : std::get_if<Picture>(&field->second);
}

}  // namespace

absl::Status SameScene::Watch(Sample& sample, const std::string& key,
                              absl::FunctionRef<absl::Status()> edit) {
  Picture* picture = PictureIn(sample, key);
  const Matrix2x3 before = picture->matrix();
  Kept kept = {key, picture->size()};
  // A picture may have lost track of where it came from, and the edit's own map is still needed.
  const bool is_lost = std::isnan(before.xx);
  if (is_lost) picture->SetMatrix(0, {});
  FF_RETURN_IF_ERROR(edit());
  picture = PictureIn(sample, key);
  if (picture == nullptr) return absl::OkStatus();
  const Matrix2x3 back = picture->matrix().Inverse().Then(is_lost ? Matrix2x3() : before);
  for (int view = 0; is_lost && view < picture->views(); ++view) picture->SetMatrix(view, before);

  const Size after = picture->size();
  for (size_t corner = 0; corner < 4; ++corner) {
    const auto [x, y] =
        back.Apply<double>(corner % 2 == 0 ? 0 : after.width, corner < 2 ? 0 : after.height);
    // Padding shows nothing of the scene.
    kept.corners[2 * corner] = std::clamp(x / kept.size.width, 0.0, 1.0);
    kept.corners[2 * corner + 1] = std::clamp(y / kept.size.height, 0.0, 1.0);
  }
  return Compare(kept);
}

absl::Status SameScene::Compare(const Kept& kept) {
  if (!first_) first_ = kept;
  const Size size = first_->size;
  // Pictures of one size get the same draws, and so the same edit.
  if (kept.size == size) return absl::OkStatus();
  const int sides[] = {std::min(size.width, kept.size.width),
                       std::min(size.height, kept.size.height)};
  for (size_t i = 0; i < kept.corners.size(); ++i) {
    if (std::abs(kept.corners[i] - first_->corners[i]) * sides[i % 2] > kPixelsOfRounding) {
      return InvalidArgument("'", first_->key, "' is ", size.width, "x", size.height, " and '",
                             kept.key, "' is ", kept.size.width, "x", kept.size.height,
                             ", so they would show different parts of the scene; put the step "
                             "inside Paired, resize them to one size first, or give each a step of "
                             "its own with input_key");
    }
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal

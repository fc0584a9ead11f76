#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/data/add_field.h"
#include "framefeed/core/data/rect_checks.h"
#include "framefeed/core/distributions.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/kernels/cross_fade.h"
#include "framefeed/kernels/gpu/device_tensor.h"
#include "framefeed/kernels/swap_bytes.h"
#include "framefeed/loader/batch_transforms/mix_up.pb.h"
#include "framefeed/loader/batch_transforms/soft_labels.h"
#include "framefeed/pipeline/batch_transform.h"

namespace framefeed {
namespace {

// How a batch's rows are mixed.
struct Mixing {
  float share = 0;          // What each gets of its partner.
  std::optional<Rect> cut;  // Without it they are blended.
  Size size;                // Of the pictures that `cut` was drawn for.
};

// Calls `mix` for the first row and the last, the second and the last but one, and so on.
template <typename Mix>
void ForEachPair(const Tensor& rows, const Mix& mix) {
  const int64_t count = rows.shape()[0];
  for (int64_t row = 0; row < count / 2; ++row) mix(rows.Row(row), rows.Row(count - 1 - row));
}

void Blend(float share, const Tensor& rows) {
  ForEachPair(rows, [&](const Tensor& first, const Tensor& second) {
    kernels::CrossFade(share, first, second);
  });
}

// Pictures of another size get the cut in proportion.
void SwapCut(const Rect& cut, Size drawn_for, const PictureForm& form, const Tensor& rows) {
  const auto [height, width] = form.size;
  const int64_t top = int64_t{cut.top} * height / drawn_for.height;
  const int64_t bottom = int64_t{cut.top + cut.height} * height / drawn_for.height;
  const int64_t left = int64_t{cut.left} * width / drawn_for.width;
  const int64_t right = int64_t{cut.left + cut.width} * width / drawn_for.width;
  const int64_t pixel_bytes =
      int64_t{ElementSize(rows.dtype())} * (form.layout == Layout::kTHWC ? form.channels : 1);
  const int64_t line_bytes = pixel_bytes * width;
  ForEachPair(rows, [&](const Tensor& first, const Tensor& second) {
    for (int64_t plane = 0; plane < first.bytes(); plane += line_bytes * height) {
      for (int64_t y = top; y < bottom; ++y) {
        const int64_t start = plane + y * line_bytes + left * pixel_bytes;
        kernels::SwapBytes(first.data() + start, second.data() + start,
                           (right - left) * pixel_bytes);
      }
    }
  });
}

// Its centre may lie anywhere, so the picture's edges often leave less than `share`.
Rect DrawCut(double share, Size size, Random& random) {
  const auto height = static_cast<int>(size.height * std::sqrt(share));
  const auto width = static_cast<int>(size.width * std::sqrt(share));
  const auto top = static_cast<int>(random.Integer(0, size.height - 1)) - height / 2;
  const auto left = static_cast<int>(random.Integer(0, size.width - 1)) - width / 2;
  return internal::Overlap({top, left, height, width}, internal::Whole(size));
}

class MixUp final : public BatchTransform {
 public:
  explicit MixUp(const MixUpOptions& options) : options_(options) {}

  absl::Status Apply(Batch& batch, Random random) const override {
    FF_ASSIGN_OR_RETURN(const std::vector<std::string> keys, PicturesIn(batch));
    const int64_t classes = options_.has_num_classes() ? options_.num_classes() : batch.class_count;
    FF_ASSIGN_OR_RETURN(const Tensor labels,
                        internal::SoftLabelsOf(batch, classes, options_.label_smoothing()));
    if (batch.lists.contains("soft_label") || !batch.tensors.emplace("soft_label", labels).second)
      return internal::KeyIsTaken("soft_label", "MixUp");
    const Mixing mixing = Draw(batch.pictures.at(keys[0]).size, batch.context, random);
    if (mixing.share == 0) return absl::OkStatus();
    Blend(mixing.share, labels);
    for (const std::string& key : keys)
      FF_RETURN_IF_ERROR(Mix(mixing, batch.pictures.at(key), batch.tensors.at(key)));
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<std::vector<std::string>> PicturesIn(const Batch& batch) const {
    std::vector<std::string> keys(options_.input_key().begin(), options_.input_key().end());
    for (const auto& [key, form] : batch.pictures) {
      if (options_.input_key().empty() && batch.tensors.contains(key)) keys.push_back(key);
    }
    if (keys.empty()) return InvalidArgument("the batch has no picture");
    for (const std::string& key : keys) {
      if (!batch.pictures.contains(key) || !batch.tensors.contains(key))
        return InvalidArgument("the batch has no picture '", key, "'");
      Shape shape = batch.pictures.at(key).shape();
      shape.insert(shape.begin(), batch.size());
      const Tensor& tensor = batch.tensors.at(key);
      const bool has_pixels = tensor.dtype() == DType::kUint8 ||
                              tensor.dtype() == DType::kFloat32 || IsHalf(tensor.dtype());
      if (!has_pixels && IsPictureType(tensor.dtype()))
        return InvalidArgument("'", key, "' is ", DTypeName(tensor.dtype()),
                               "; add ImageToTensor or VideoToTensor to the transforms");
      if (tensor.shape() != shape || !has_pixels)
        return InvalidArgument("an earlier step has made '", key, "' ",
                               Describe(tensor.dtype(), tensor.shape()), "; put MixUp before it");
    }
    return keys;
  }

  Mixing Draw(Size size, const Context& context, Random& random) const {
    const bool blends = options_.alpha() > 0;
    const bool cuts =
        options_.cutmix_alpha() > 0 && (!blends || random.Real() < options_.switch_prob());
    if (!context.IsDuring(options_.epochs()) || random.Real() >= options_.p()) return {};
    if (!cuts)
      return {blends ? static_cast<float>(internal::DrawBeta(options_.alpha(), random)) : 0};
    const Rect cut = DrawCut(internal::DrawBeta(options_.cutmix_alpha(), random), size, random);
    const double share = static_cast<double>(cut.height) * cut.width / size.height / size.width;
    return {static_cast<float>(share), cut, size};
  }

  // Pictures on a GPU make a trip to the CPU for it.
  static absl::Status Mix(const Mixing& mixing, const PictureForm& form, Tensor& pictures) {
    FF_ASSIGN_OR_RETURN(const Tensor rows, ToDevice(pictures, Device()));
    mixing.cut ? SwapCut(*mixing.cut, mixing.size, form, rows) : Blend(mixing.share, rows);
    if (pictures.device().is_cpu()) return absl::OkStatus();
    internal::CountWork(internal::Work::kFramesNotFolded,
                        rows.shape()[0] * form.views * form.frames_per_view);
    FF_ASSIGN_OR_RETURN(pictures, ToDevice(rows, pictures.device()));
    return absl::OkStatus();
  }

  MixUpOptions options_;
};

FRAMEFEED_REGISTER(BatchTransform, "MixUp", MixUp, MixUpOptions);

}  // namespace
}  // namespace framefeed

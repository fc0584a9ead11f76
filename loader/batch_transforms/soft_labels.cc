#include "framefeed/loader/batch_transforms/soft_labels.h"

#include <algorithm>

#include "framefeed/core/status.h"

namespace framefeed::internal {

namespace {

// Null unless the batch has it on the CPU, with this type and number of axes.
const Tensor* Find(const Batch& batch, std::string_view key, DType dtype, size_t axes) {
  const auto found = batch.tensors.find(key);
  if (found == batch.tensors.end()) return nullptr;
  const Tensor& tensor = found->second;
  const bool fits =
      tensor.device().is_cpu() && tensor.dtype() == dtype && tensor.shape().size() == axes;
  return fits ? &tensor : nullptr;
}

}  // namespace

absl::StatusOr<Tensor> SoftLabelsOf(const Batch& batch, int64_t classes, double smoothing) {
  if (const Tensor* present = Find(batch, "labels", DType::kFloat32, 2)) {
    FF_ASSIGN_OR_RETURN(const Tensor soft, Tensor::Allocate(DType::kFloat32, present->shape()));
    // Each class is a question of its own, with two answers to spread over.
    std::ranges::transform(
        present->values<float>(), soft.values<float>().begin(),
        [&](float value) { return static_cast<float>(value * (1 - smoothing) + smoothing / 2); });
    return soft;
  }
  const Tensor* const labels = Find(batch, "label", DType::kInt64, 1);
  if (labels == nullptr)
    return InvalidArgument("the batch has neither an int64 label nor float32 labels");
  if (classes == 0)
    return InvalidArgument("the dataset does not name its classes; set num_classes");
  FF_ASSIGN_OR_RETURN(const Tensor soft,
                      Tensor::Allocate(DType::kFloat32, {labels->size(), classes}));
  const double spread = smoothing / static_cast<double>(classes);
  std::ranges::fill(soft.values<float>(), static_cast<float>(spread));
  for (int64_t row = 0; const int64_t label : labels->values<int64_t>()) {
    if (label < 0 || label >= classes)
      return InvalidArgument("a sample has the label ", label, ", which is none of the ", classes,
                             " classes");
    soft.Row(row++).values<float>()[label] = static_cast<float>(1 - smoothing + spread);
  }
  return soft;
}

}  // namespace framefeed::internal

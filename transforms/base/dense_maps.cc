#include "framefeed/transforms/base/dense_maps.h"

#include <algorithm>

#include "framefeed/core/status.h"
#include "framefeed/kernels/aligned_floats.h"
#include "framefeed/kernels/band_rows.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed::internal {

void FillWith(float value, const Tensor& tensor) {
  const int64_t bytes = tensor.bytes();
  if (bytes == 0) return;
  const float row[2 * kernels::AlignedFloats::kPerLine] = {value};
  kernels::StoreRow(row, 1, {}, tensor.dtype(), tensor.data());
  for (int64_t done = ElementSize(tensor.dtype()); done < bytes; done *= 2)
    std::copy_n(tensor.data(), std::min(done, bytes - done), tensor.data() + done);
}

absl::StatusOr<Tensor> AsInt32(const Tensor& labels) {
  FF_ASSIGN_OR_RETURN(Tensor wide, Tensor::Allocate(DType::kInt32, labels.shape()));
  std::ranges::copy(labels.values<uint8_t>(), wide.values<int32_t>().begin());
  return wide;
}

absl::Status WidenLabels(Picture& labels) {
  if (labels.dtype() != DType::kUint8) return absl::OkStatus();
  FF_ASSIGN_OR_RETURN(const Tensor narrow, labels.Render());
  FF_ASSIGN_OR_RETURN(const Tensor wide, AsInt32(narrow));
  FF_ASSIGN_OR_RETURN(labels, PictureOf(wide, labels.layout(), labels.is_clip()));
  return absl::OkStatus();
}

absl::Status WidenLabelsAlike(std::span<Picture> parts) {
  if (std::ranges::count(parts, DType::kInt32, &Picture::dtype) == 0) return absl::OkStatus();
  for (Picture& part : parts) FF_RETURN_IF_ERROR(WidenLabels(part));
  return absl::OkStatus();
}

}  // namespace framefeed::internal

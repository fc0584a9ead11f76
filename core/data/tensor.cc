#include "framefeed/core/data/tensor.h"

#include <functional>
#include <numeric>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/status.h"

namespace framefeed {
namespace {

template <typename T>
Tensor Adopt(DType dtype, std::vector<T> values, Shape shape) {
  const auto owner = std::make_shared<std::vector<T>>(std::move(values));
  Tensor tensor(dtype, std::move(shape), std::shared_ptr<void>(owner, owner->data()));
  FF_REQUIRE(tensor.size() == std::ssize(*owner));
  return tensor;
}

}  // namespace

int ElementSize(DType dtype) {
  constexpr int kSizes[] = {1, 8, 4, 8, 2, 2, 1, 1, 2, 4, 2};
  return kSizes[static_cast<int>(dtype)];
}

std::string_view DTypeName(DType dtype) {
  constexpr std::string_view kNames[] = {"uint8",   "int64",    "float32", "float64",
                                         "float16", "bfloat16", "bool",    "int8",
                                         "int16",   "int32",    "uint16"};
  return kNames[static_cast<int>(dtype)];
}

absl::StatusOr<Device> Device::Parse(std::string_view name) {
  if (name == "cpu") return Device();
  int index = 0;
  if (name == "cuda" ||
      (name.starts_with("cuda:") && absl::SimpleAtoi(name.substr(5), &index) && index >= 0)) {
    return Device{Kind::kCuda, index};
  }
  return InvalidArgument("there is no device '", name, "'; choose cpu, cuda, or such as cuda:1");
}

std::string Device::name() const { return is_cpu() ? "cpu" : absl::StrCat("cuda:", index); }

std::string Describe(DType dtype, const Shape& shape) {
  return absl::StrCat(DTypeName(dtype), " (", absl::StrJoin(shape, ", "), ")");
}

absl::StatusOr<int64_t> CheckedBytes(DType dtype, const Shape& shape) {
  int64_t bytes = ElementSize(dtype);
  for (const int64_t extent : shape) {
    if (extent < 0) return InvalidArgument(Describe(dtype, shape), " has a negative extent");
    if (__builtin_mul_overflow(bytes, extent, &bytes) || bytes > limits::kRequestBytes) {
      return LimitExceeded(Describe(dtype, shape), " is beyond the limit of ",
                           limits::kRequestBytes >> 30, " GiB per request");
    }
  }
  return bytes;
}

absl::StatusOr<Tensor> Tensor::Allocate(DType dtype, Shape shape, const BufferPool* pool) {
  FF_ASSIGN_OR_RETURN(const int64_t bytes, CheckedBytes(dtype, shape));
  FF_ASSIGN_OR_RETURN(auto data, pool ? pool->Acquire(bytes) : AllocateBuffer(bytes));
  return Tensor(dtype, std::move(shape), std::move(data));
}

Tensor Tensor::Of(std::vector<int64_t> values, Shape shape) {
  return Adopt(DType::kInt64, std::move(values), std::move(shape));
}

Tensor Tensor::Of(std::vector<float> values, Shape shape) {
  return Adopt(DType::kFloat32, std::move(values), std::move(shape));
}

Tensor::Tensor(DType dtype, Shape shape, std::shared_ptr<void> data, Device device)
    : dtype_(dtype), shape_(std::move(shape)), data_(std::move(data)), device_(device) {}

int64_t Tensor::size() const {
  return std::accumulate(shape_.begin(), shape_.end(), int64_t{1}, std::multiplies<>());
}

Tensor Tensor::Row(int64_t index) const {
  Tensor view = Rows(index, 1);
  view.shape_.erase(view.shape_.begin());
  return view;
}

Tensor Tensor::Rows(int64_t first, int64_t count) const {
  FF_REQUIRE(!shape_.empty() && first >= 0 && count >= 0 && first + count <= shape_[0]);
  Tensor view = *this;
  if (first > 0) view.data_ = std::shared_ptr<void>(data_, data() + first * (bytes() / shape_[0]));
  view.shape_[0] = count;
  return view;
}

}  // namespace framefeed

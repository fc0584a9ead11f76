#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/buffer_pool.h"
#include "framefeed/core/precondition.h"

namespace framefeed {

// IsPictureType tells those that pictures have. The rest are for what a dataset gives beside them.
enum class DType {
  kUint8,
  kInt64,
  kFloat32,
  kFloat64,
  kFloat16,
  kBfloat16,
  kBool,
  kInt8,
  kInt16,
  kInt32,
  kUint16
};

int ElementSize(DType dtype);

// A picture may also be rendered as 16-bit floats, but no edit can follow that.
inline bool IsPictureType(DType dtype) {
  return dtype == DType::kUint8 || dtype == DType::kUint16 || dtype == DType::kInt16 ||
         dtype == DType::kInt32 || dtype == DType::kFloat32;
}
inline bool IsHalf(DType dtype) { return dtype == DType::kFloat16 || dtype == DType::kBfloat16; }
// NumPy's name, such as "float32".
std::string_view DTypeName(DType dtype);

struct Device {
  enum class Kind { kCpu, kCuda };

  // From "cpu", "cuda" or such as "cuda:1".
  static absl::StatusOr<Device> Parse(std::string_view name);
  std::string name() const;
  bool is_cpu() const { return kind == Kind::kCpu; }
  bool operator==(const Device&) const = default;

  Kind kind = Kind::kCpu;
  int index = 0;
};

using Shape = std::vector<int64_t>;

// Such as "float32 (8, 3, 16, 224, 224)".
std::string Describe(DType dtype, const Shape& shape);

// The bytes of such an array. Fails beyond the limit on bytes per request.
absl::StatusOr<int64_t> CheckedBytes(DType dtype, const Shape& shape);

// A contiguous, row-major array. Copies share the memory.
class Tensor {
 public:
  // Uninitialised. Fails beyond the limit on bytes per request.
  static absl::StatusOr<Tensor> Allocate(DType dtype, Shape shape,
                                         const BufferPool* pool = nullptr);

  // Takes over `values`. A shape must have as many elements as they do.
  static Tensor Of(std::vector<int64_t> values, Shape shape);
  static Tensor Of(std::vector<float> values, Shape shape);

  // An empty uint8 tensor of shape (0).
  Tensor() = default;
  // Wraps memory, which `data` keeps alive.
  Tensor(DType dtype, Shape shape, std::shared_ptr<void> data, Device device = {});

  DType dtype() const { return dtype_; }
  const Shape& shape() const { return shape_; }
  Device device() const { return device_; }
  int64_t size() const;
  int64_t bytes() const { return size() * ElementSize(dtype_); }
  std::byte* data() const { return static_cast<std::byte*>(data_.get()); }

  // What keeps the memory alive.
  const std::shared_ptr<void>& owner() const { return data_; }

  // Requires a tensor on the CPU, and that T is the dtype's type.
  template <typename T>
  std::span<T> values() const {
    FF_REQUIRE(device_.is_cpu() && (size() == 0 || HoldsValuesOf<T>()));
    return {static_cast<T*>(data_.get()), static_cast<size_t>(size())};
  }

  // Views along the first axis. Require rows that exist.
  Tensor Row(int64_t index) const;
  Tensor Rows(int64_t first, int64_t count) const;

 private:
  // Any type of the right size may stand for bytes, or for floats of 16 bits.
  template <typename T>
  bool HoldsValuesOf() const {
    const bool floats = dtype_ == DType::kFloat32 || dtype_ == DType::kFloat64;
    return std::cmp_equal(sizeof(T), ElementSize(dtype_)) &&
           (sizeof(T) < 4 || std::is_floating_point_v<T> == floats);
  }

  DType dtype_ = DType::kUint8;
  Shape shape_ = {0};
  std::shared_ptr<void> data_;
  Device device_;
};

}  // namespace framefeed

#pragma once

#include <cstdint>
#include <type_traits>

#include "framefeed/core/data/tensor.h"
#include "hwy/base.h"

namespace framefeed::kernels {

// What memory holds an output element as. Highway can move 16-bit floats only as integers.
template <typename T>
using Element = std::conditional_t<sizeof(T) == 2, uint16_t, T>;

// Calls `work` with std::type_identity of the element type. Requires a type that pictures have.
template <typename Work>
void WithElementType(DType dtype, const Work& work) {
  switch (dtype) {
    case DType::kUint8:
      return work(std::type_identity<uint8_t>());
    case DType::kFloat16:
      return work(std::type_identity<hwy::float16_t>());
    case DType::kBfloat16:
      return work(std::type_identity<hwy::bfloat16_t>());
    default:
      return work(std::type_identity<float>());
  }
}

}  // namespace framefeed::kernels

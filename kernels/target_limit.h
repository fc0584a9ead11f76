#pragma once

#include <cstdint>

#include "hwy/targets.h"

// For tests and benchmarks, which run the kernels on other SIMD targets than the CPU's best.
namespace framefeed::kernels {

// While it lives, each kernel uses the best target that it has up to this one.
class TargetLimit {
 public:
  // A better target has a lower bit.
  explicit TargetLimit(int64_t best) {
    hwy::SetSupportedTargetsForTest(hwy::SupportedTargets() & ~(best - 1));
  }
  TargetLimit(const TargetLimit&) = delete;
  TargetLimit& operator=(const TargetLimit&) = delete;
  ~TargetLimit() { hwy::SetSupportedTargetsForTest(0); }
};

inline bool HasAvx512() { return (hwy::SupportedTargets() & HWY_AVX3_DL) != 0; }

// Whether `make` returns the same with AVX-512 as with AVX2. Requires HasAvx512.
template <typename Make>
bool Avx512EqualsAvx2(const Make& make) {
  const auto made_with = [&](int64_t target) {
    const TargetLimit limit(target);
    return make();
  };
  return made_with(HWY_AVX3_DL) == made_with(HWY_AVX2);
}

}  // namespace framefeed::kernels

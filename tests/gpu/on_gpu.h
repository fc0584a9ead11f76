#pragma once

#include <bit>
#include <cmath>
#include <cstdlib>
#include <string>

#include "framefeed/kernels/gpu/device_tensor.h"
#include "framefeed/kernels/gpu/gpu.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {

inline constexpr Device kCuda = {Device::Kind::kCuda, 0};

// For tests that run on whichever GPU the program has: a real one, or the emulated one.
class OnGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    if (const auto gpu = internal::Gpu::Of(kCuda); !gpu.ok())
      GTEST_SKIP() << gpu.status().message();
  }

  static internal::Gpu& gpu() { return *Must(internal::Gpu::Of(kCuda)); }
};

// A file that make_inputs wrote.
inline std::string Input(std::string_view name) {
  const char* const folder = std::getenv("FRAMEFEED_GPU_INPUTS");
  return absl::StrCat(folder ? folder : "tests/gpu/inputs", "/", name);
}

inline double ValueAt(const Tensor& host, int64_t i) {
  if (host.dtype() == DType::kUint8) return static_cast<uint8_t>(host.data()[i]);
  if (host.dtype() == DType::kFloat32) return reinterpret_cast<const float*>(host.data())[i];
  const uint16_t bits = reinterpret_cast<const uint16_t*>(host.data())[i];
  return host.dtype() == DType::kFloat16 ? static_cast<double>(std::bit_cast<_Float16>(bits))
                                         : std::bit_cast<float>(uint32_t{bits} << 16);
}

struct Gap {
  double mean = 0;
  double max = 0;  // NaN if any value is.
};

inline Gap GapBetween(const Tensor& on_gpu, const Tensor& on_cpu) {
  if (on_gpu.device().is_cpu() || on_gpu.shape() != on_cpu.shape()) return {INFINITY, INFINITY};
  const Tensor copy = Must(ToDevice(on_gpu, {}));
  const int64_t count = copy.size();
  Gap gap;
  for (int64_t i = 0; i < count; ++i) {
    const double difference = std::abs(ValueAt(copy, i) - ValueAt(on_cpu, i));
    gap.mean += difference / static_cast<double>(count);
    if (difference > gap.max || std::isnan(difference)) gap.max = difference;
  }
  return gap;
}

}  // namespace framefeed::test

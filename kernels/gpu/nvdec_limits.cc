#include "framefeed/kernels/gpu/nvdec_limits.h"

#include <dlfcn.h>

#include <algorithm>

#include "framefeed/core/status.h"
#include "framefeed/kernels/gpu/nvdec_caps.h"

namespace framefeed::internal {
namespace {

absl::StatusOr<NvdecLimits> Ask(const std::string& name, NvdecCodec codec, int bits) {
  // It stays loaded, which spares FFmpeg loading it anew for each decoder.
  void* const library = dlopen(name.c_str(), RTLD_LAZY);
  void* const function = library ? dlsym(library, "cuvidGetDecoderCaps") : nullptr;
  if (function == nullptr) {
    return Unavailable(name,
                       " cannot be loaded. It comes with NVIDIA's driver, and a container gets it "
                       "with the driver capability 'video'");
  }
  NvdecCaps caps = {.codec = static_cast<int32_t>(codec),
                    .chroma_format = NvdecCaps::kChroma420,
                    .bits_above_8 = static_cast<uint32_t>(bits - 8)};
  if (const int error = reinterpret_cast<int (*)(NvdecCaps*)>(function)(&caps); error != 0)
    return Unavailable("asking NVDEC what it decodes failed with the CUDA driver's error ", error);
  return NvdecLimits{
      .supported = caps.supported != 0,
      .engines = std::max<int>(caps.engines, 1),
      .least = {caps.least_height, caps.least_width},
      .most = {static_cast<int>(caps.most_height), static_cast<int>(caps.most_width)},
      .most_blocks = caps.most_blocks};
}

}  // namespace

bool NvdecLimits::Admits(Size coded) const {
  return supported && coded.height >= least.height && coded.width >= least.width &&
         coded.height <= most.height && coded.width <= most.width &&
         int64_t{coded.height} * coded.width / 256 <= most_blocks;
}

absl::StatusOr<NvdecLimits> NvdecLibrary::LimitsOf(NvdecCodec codec, int bits) {
  const std::lock_guard lock(mutex_);
  const auto [answer, is_new] = answers_.try_emplace({codec, bits});
  if (is_new) answer->second = Ask(name_, codec, bits);
  return answer->second;
}

}  // namespace framefeed::internal

#pragma once

#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "framefeed/core/data/pixel_source.h"

namespace framefeed::internal {

// With the numbers of NVIDIA's cudaVideoCodec.
enum class NvdecCodec { kH264 = 4, kHevc = 8, kVp9 = 10, kAv1 = 11 };

// What a GPU decodes of one codec and bit depth, in 4:2:0.
struct NvdecLimits {
  bool Admits(Size coded) const;

  bool supported = false;
  int engines = 1;
  Size least;
  Size most;
  int64_t most_blocks = 0;  // Of 16 x 16 pixels.
};

// Asks the driver's video library, and remembers its answers. Thread-safe.
class NvdecLibrary {
 public:
  explicit NvdecLibrary(std::string name = "libnvcuvid.so.1") : name_(std::move(name)) {}

  // The device's context must be current. An error says why there is no NVDEC at all.
  absl::StatusOr<NvdecLimits> LimitsOf(NvdecCodec codec, int bits);

 private:
  std::string name_;
  std::mutex mutex_;
  std::map<std::pair<NvdecCodec, int>, absl::StatusOr<NvdecLimits>> answers_;
};

}  // namespace framefeed::internal

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "framefeed/core/data/pixel_source.h"

struct SwsContext;

namespace framefeed::bench {

// What a careful programmer gets from FFmpeg alone, on one thread. It decodes each needed group of
// pictures from its key frame to the last wanted frame, without probing the stream. Then it crops,
// and scales with SWS_FAST_BILINEAR, reusing the scaler and the output buffers. It assumes an MP4
// of yuv420p at a constant rate.
class Baseline {
 public:
  ~Baseline();

  // Ascending frames as (n, H, W, 3), or only the last one unless `keep_all`.
  std::span<const uint8_t> Read(const std::string& path, std::span<const int64_t> frames, Rect crop,
                                Size size, bool keep_all = true);
  // What Read returned, normalised with ImageNet's mean and deviation, as (3, n, H, W).
  std::span<const float> Normalize();

 private:
  SwsContext* scaler_ = nullptr;
  std::vector<uint8_t> rgb_;
  std::vector<float> normalized_;
};

}  // namespace framefeed::bench

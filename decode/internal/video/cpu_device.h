#pragma once

#include <memory>

#include "framefeed/decode/internal/index/video_file.h"
#include "framefeed/decode/internal/video/decode_device.h"

namespace framefeed::internal {

// FFmpeg's software decoders. `file` must outlive the device.
std::unique_ptr<DecodeDevice> CpuDevice(const VideoFile& file, int threads);

}  // namespace framefeed::internal

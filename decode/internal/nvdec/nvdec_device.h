#pragma once

#include <memory>

#include "framefeed/decode/internal/frames/decoded_frame.h"
#include "framefeed/decode/internal/index/video_file.h"
#include "framefeed/decode/internal/video/decode_device.h"
#include "framefeed/kernels/gpu/gpu.h"

namespace framefeed::internal {

// A GPU's video engine. It gives only CUDA frames that the kernel takes. `file` must outlive the
// device. With `takes_turn`, it waits until the engines have room before it first decodes, and
// keeps that room while it lives.
std::unique_ptr<DecodeDevice> NvdecDevice(Gpu& gpu, const VideoFile& file, bool takes_turn = false);

// Whether the engine takes a file whose frames are like this one, as far as is known without
// trying.
bool NvdecWouldGive(Gpu& gpu, const VideoFile& file, const DecodedFrame& frame);

}  // namespace framefeed::internal

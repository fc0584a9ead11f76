#pragma once

// FFmpeg's header needs only these two of CUDA's types, so the toolkit's can stay out.
#ifndef CUDA_VERSION
#define CUDA_VERSION 0
using CUcontext = struct CUctx_st*;
using CUstream = struct CUstream_st*;
#endif

extern "C" {
#include <libavutil/buffer.h>
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>
}

namespace framefeed::internal {

inline CUstream& StreamOf(const AVHWDeviceContext& device) {
  return static_cast<AVCUDADeviceContext*>(device.hwctx)->stream;
}

}  // namespace framefeed::internal

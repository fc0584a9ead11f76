#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "framefeed/core/machine_faults.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

// Owning handles and small helpers for FFmpeg's types.
namespace framefeed::internal {

template <typename T, void (*kFree)(T**)>
struct FreeWith {
  void operator()(T* object) const { kFree(&object); }
};

template <typename T, void (*kFree)(T**)>
using Handle = std::unique_ptr<T, FreeWith<T, kFree>>;

using PacketPtr = Handle<AVPacket, av_packet_free>;
using FramePtr = Handle<AVFrame, av_frame_free>;
using CodecContextPtr = Handle<AVCodecContext, avcodec_free_context>;
using CodecParametersPtr = Handle<AVCodecParameters, avcodec_parameters_free>;

// These throw std::bad_alloc, as `new` does.
inline PacketPtr NewPacket() { return PacketPtr(Allocated(av_packet_alloc())); }
inline FramePtr NewFrame() { return FramePtr(Allocated(av_frame_alloc())); }
inline FramePtr SharedFrame(const AVFrame& frame) {
  return FramePtr(Allocated(av_frame_clone(&frame)));
}

// Passes a call's result on, after telling any ShortageWatch whether memory was short.
inline int Watched(int result) {
  ShortageWatch::Poll(result == AVERROR(ENOMEM));
  return result;
}

using Bytes = std::span<const uint8_t>;

inline Bytes BytesOf(const AVPacket& packet) {
  return {packet.data, static_cast<size_t>(packet.size)};
}

std::string ErrorText(int error);

// A 64-bit hash that is the same in every release, so it may be stored.
uint64_t StableHash(Bytes bytes);
// The same for a frame's visible samples.
uint64_t HashPlanes(const AVFrame& frame);

// Problems reach callers as errors, so FFmpeg's own messages are off unless the program chose a
// level for them.
void QuietenFfmpeg();

}  // namespace framefeed::internal

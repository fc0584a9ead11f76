#pragma once

#include "framefeed/decode/internal/ffmpeg/ffmpeg.h"

namespace framefeed::internal {

// FFmpeg's H.264 decoder marks a picture as damaged when it has finished it. With frame threads,
// the thread of a later packet hands the picture out, and may do so before the mark is there. This
// keeps every picture inside until its own thread has finished.
class H264ThreadGuard {
 public:
  // Delays the pictures by a packet for each thread, which may cost the context some threads. The
  // context must not be open yet, and its has_b_frames must cover the stream's reordering.
  explicit H264ThreadGuard(AVCodecContext& context);

  // Draining would undo that delay. So a decoder first gets these packets, which hold no picture,
  // until each of its threads has finished its last real one. Null when no more are needed.
  const AVPacket* NextFiller(AVCodecContext& context);

  // Call it when the decoder is flushed.
  void Reset(AVCodecContext& context);

 private:
  PacketPtr filler_ = NewPacket();
  int fillers_sent_ = 0;
};

}  // namespace framefeed::internal

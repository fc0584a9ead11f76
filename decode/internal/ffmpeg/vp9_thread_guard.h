#pragma once

#include "framefeed/decode/internal/ffmpeg/ffmpeg.h"

namespace framefeed::internal {

// A frame thread of FFmpeg's VP9 decoder allocates its block buffers just after its picture. If
// that fails, it never finishes the picture, and the next thread would wait for it forever. This
// refuses every later thread its own picture instead, so that the decoder reports a lack of memory.
class Vp9ThreadGuard {
 public:
  // The context must not be open yet, and the guard must outlive its threads.
  explicit Vp9ThreadGuard(AVCodecContext& context);

  Vp9ThreadGuard(const Vp9ThreadGuard&) = delete;
  Vp9ThreadGuard& operator=(const Vp9ThreadGuard&) = delete;

 private:
  // FFmpeg calls it on one thread at a time, once the thread before has set itself up or failed.
  static int GetPicture(AVCodecContext* context, AVFrame* frame, int flags);

  int* previous_threads_errno_ = nullptr;
  bool saw_shortage_ = false;
};

}  // namespace framefeed::internal

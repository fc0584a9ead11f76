#include "framefeed/decode/internal/ffmpeg/vp9_thread_guard.h"

#include <atomic>
#include <cerrno>

namespace framefeed::internal {

Vp9ThreadGuard::Vp9ThreadGuard(AVCodecContext& context) {
  context.opaque = this;
  context.get_buffer2 = GetPicture;
}

int Vp9ThreadGuard::GetPicture(AVCodecContext* context, AVFrame* frame, int flags) {
  auto& guard = *static_cast<Vp9ThreadGuard*>(context->opaque);
  int* const previous = guard.previous_threads_errno_;
  if (previous != nullptr && std::atomic_ref(*previous) == ENOMEM) guard.saw_shortage_ = true;
  if (guard.saw_shortage_) return AVERROR(ENOMEM);
  errno = 0;
  guard.previous_threads_errno_ = &errno;
  return avcodec_default_get_buffer2(context, frame, flags);
}

}  // namespace framefeed::internal

#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "framefeed/decode/internal/index/video_file.h"

extern "C" {
#include <libswscale/swscale.h>
}

namespace framefeed::command {

// Makes decoded frames small, upright and 4:2:0, without leaving their colour space or depth. All
// come out in the form that the first one decides.
class FrameShrinker {
 public:
  // Never enlarges. Sides are made even. `file` must outlive it.
  FrameShrinker(const internal::VideoFile& file, int short_side);

  absl::StatusOr<internal::FramePtr> Shrink(const AVFrame& decoded);

 private:
  void ChooseForm(const AVFrame& first);

  const internal::VideoFile& file_;
  Size size_;  // Before turning.
  internal::Handle<SwsContext, sws_free_context> scaler_{internal::Allocated(sws_alloc_context())};
  internal::FramePtr form_;
};

}  // namespace framefeed::command

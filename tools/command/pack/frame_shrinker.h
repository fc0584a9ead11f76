#pragma once

#include <array>
#include <memory>

#include "absl/status/statusor.h"
#include "framefeed/decode/internal/ffmpeg/ffmpeg.h"
#include "framefeed/kernels/image_view.h"

extern "C" {
#include <libswscale/swscale.h>
}

namespace framefeed::command {

// How decoded frames are meant to be shown, as in VideoStream.
struct StoredShape {
  Size size;  // Cropped, but not yet turned upright.
  std::array<int, 4> crop = {};
  kernels::Orientation orientation = {};
  AVRational pixel_aspect = {0, 1};
};

// Makes decoded frames small, upright and 4:2:0, without leaving their colour space. All
// come out in the form that the first one decides.
class FrameShrinker {
 public:
  // Never enlarges. Sides are made even. Deep frames get 10 bits if `keeps_depth`, and else 8.
  FrameShrinker(const StoredShape& shape, int short_side, bool keeps_depth);

  absl::StatusOr<internal::FramePtr> Shrink(const AVFrame& decoded);

 private:
  void ChooseForm(const AVFrame& first);

  StoredShape shape_;
  bool keeps_depth_;
  Size size_;  // Before turning.
  internal::Handle<SwsContext, sws_free_context> scaler_{internal::Allocated(sws_alloc_context())};
  internal::FramePtr form_;
};

}  // namespace framefeed::command

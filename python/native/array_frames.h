#pragma once

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "framefeed/core/status.h"
#include "framefeed/decode/frame_source.h"

namespace framefeed::python {

// An array as a video, so that a Clip chooses among its frames as among a file's.
class ArrayFrames final : public FrameSource {
 public:
  // The video has `length` frames. `pixels` is one clip of all of them or, with `is_chosen`, of
  // exactly those that Defer will be asked for.
  ArrayFrames(Picture pixels, int64_t length, bool is_chosen, double fps)
      : FrameSource(Device(), DType::kUint8),
        pixels_(std::move(pixels)),
        length_(length),
        is_chosen_(is_chosen),
        rate_{std::llround(fps * kSteps), kSteps} {}

  const std::string& name() const override { return name_; }
  int64_t size() const override { return length_; }
  Size frame_size() const override { return pixels_.size(); }
  Rational frame_rate() const override { return rate_; }
  double duration() const override { return static_cast<double>(length_) / fps(); }

  absl::StatusOr<TimeSpan> Timestamp(int64_t index) const override {
    FF_ASSIGN_OR_RETURN(const int64_t frame, Resolve(index));
    return TimeSpan{static_cast<double>(frame) / fps(), static_cast<double>(frame + 1) / fps()};
  }

 private:
  // Rates such as 29.97 and 30000 / 1001 are whole numbers of these steps.
  static constexpr int64_t kSteps = 1'001'000'000;

  Picture ClipOf(std::vector<int64_t> frames, int clips) const override {
    if (is_chosen_) return pixels_;
    const size_t length = frames.size() / clips;
    std::vector<Picture> views(clips, pixels_);
    for (size_t clip = 0; clip < views.size(); ++clip)
      views[clip].SelectFrames(std::span(frames).subspan(clip * length, length));
    return Picture::Stack(views);
  }

  std::string name_ = "the array";
  Picture pixels_;
  int64_t length_;
  bool is_chosen_;
  Rational rate_;
};

}  // namespace framefeed::python

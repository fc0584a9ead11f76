#pragma once

#include <cstdint>
#include <optional>

#include "framefeed/decode/frame_source.h"
#include "framefeed/table/listing/labelled_files.h"

namespace framefeed::internal {

// What a list's row says about time: its stretch, in seconds or in frames, and its rate.
class RowTimes {
 public:
  RowTimes(const LabelledFiles& files, int64_t row);

  bool takes_whole_video() const;
  // Whether the stretch can be found only at a known rate.
  bool counts_seconds() const { return !in_frames_ && !takes_whole_video(); }
  // From the column fps or frame_rate.
  std::optional<double> fps() const { return fps_; }

  // The stretch in `video`'s seconds. Its end is infinite if the row gives none.
  TimeSpan In(const FrameSource& video) const;
  // Fails if `video` seems to be the stretch alone, whose start would then be cut off again.
  absl::Status CheckIsNotCutYet(const FrameSource& video) const;

 private:
  double SecondsOf(double frame, const FrameSource& video) const;

  RowStretch stated_;
  bool in_frames_;
  std::optional<double> fps_;
};

}  // namespace framefeed::internal

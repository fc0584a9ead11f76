#pragma once

#include <optional>

#include "framefeed/core/data/sample.h"

namespace framefeed {

// The shape that all the samples of a batch are to have.
struct Bucket {
  // The bucket that a sample was loaded for, which its meta holds.
  static std::optional<Bucket> Of(const Sample& sample);
  void NoteIn(Sample& sample) const;

  Size size;
  int num_frames = 0;  // 0 leaves that to the dataset.
};

}  // namespace framefeed

#pragma once

#include <cstdint>

#include "framefeed/datasets/listed_dataset.h"
#include "framefeed/datasets/open_frames.h"

namespace framefeed::internal {

// What tools may ask of VideoClips.
class ListedVideos : public ListedDataset {
 public:
  // All the frames of a row's file, as Load sees them.
  virtual absl::StatusOr<OpenedFrames> Open(int64_t index) const = 0;

 protected:
  using ListedDataset::ListedDataset;
};

}  // namespace framefeed::internal

#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/picture.h"
#include "framefeed/core/precondition.h"
#include "framefeed/datasets/annotated_image.h"
#include "framefeed/datasets/vos/mask_numbers.h"
#include "framefeed/decode/video_reader.h"

namespace framefeed::internal {

// Where one video's frames and masks are.
struct VosFolders {
  std::string name;
  std::string images;
  std::string masks;
  std::string sizes;  // Frames of the size to predict at. Empty means `images`.
  // The stems of the frames whose predictions count. Without them, all do.
  std::optional<std::set<std::string>> to_save;
  bool all_masks = false;  // Otherwise only the first mask is given.
  // Whether EXIF tags turn the frames. XMem ignores them.
  std::optional<bool> upright = false;
  Resources resources = {};

  // Whether `images` and `sizes` are video files instead of folders. The rest is for such files.
  bool images_are_file = false;
  bool sizes_are_file = false;
  MaskNumbers::Stated numbers = {};
  VideoReaderOptions reading = {};
};

// A video for object segmentation: frames in order, some with a PNG mask. That has the stem of
// its frame's image or, if the frames are in a video file, its frame's number.
// It holds names only, and no pixels. Frame numbers must be from 0 to below size().
class VosVideo {
 public:
  static absl::StatusOr<VosVideo> Open(VosFolders folders);

  const std::string& name() const { return folders_.name; }
  const Resources& resources() const { return folders_.resources; }
  int64_t size() const { return std::ssize(mask_of_frame_); }
  bool is_file() const { return folders_.images_are_file; }
  // The folder of frames, or the video file.
  const std::string& path() const { return folders_.images; }
  const VideoReaderOptions& reading() const { return folders_.reading; }
  // It requires a video file, and fails if that has changed its length.
  absl::StatusOr<std::shared_ptr<VideoReader>> OpenReader() const;
  // It requires a folder of frames.
  const std::string& FileNameOf(int64_t frame) const {
    FF_REQUIRE(frame >= 0 && frame < std::ssize(frames_));
    return frames_[frame];
  }
  // The file that holds the frame.
  std::string PathOf(int64_t frame) const;
  bool Saves(int64_t frame) const;
  std::optional<std::string> MaskPathOf(int64_t frame) const;
  const std::vector<int32_t>& frames_with_masks() const { return frames_with_masks_; }
  const std::string& mask_folder() const { return folders_.masks; }
  const std::vector<std::string>& mask_names() const { return masks_; }
  // It need not belong to frame 0, or to any frame.
  std::string first_mask_path() const;

  // These two require a folder of frames, and drop alpha. Without `upright` in the folders, they
  // are the way up that the masks are.
  absl::StatusOr<Picture> PictureOf(int64_t frame) const;
  absl::StatusOr<Picture> ClipOf(const std::vector<int64_t>& frames, int clips) const;
  // The size that its prediction must have, given its own.
  absl::StatusOr<Size> OriginalSizeOf(int64_t frame, Size own) const;

 private:
  absl::Status MatchMasksByName();
  absl::Status MatchMasksByNumber();
  ImageOptions Decoding(bool upright) const;
  absl::StatusOr<AnnotatedImage> OpenFrame(const std::string& path) const;
  // Natural order is not that of frames which are named by their times.
  void PutMasksInOrderOfFrames();

  VosFolders folders_;
  std::vector<std::string> frames_;  // Empty for a video file.
  std::set<int64_t> saved_frames_;   // Of a video file, those that `to_save` names.
  std::vector<std::string> masks_;
  std::vector<int32_t> mask_of_frame_;  // -1 for none.
  std::vector<int32_t> frames_with_masks_;
};

// The names of a folder's PNG files, in natural order.
absl::StatusOr<std::vector<std::string>> ListMasks(const std::string& folder);
std::string StemOf(const std::string& file_name);

}  // namespace framefeed::internal

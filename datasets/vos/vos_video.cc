#include "framefeed/datasets/vos/vos_video.h"

#include <map>
#include <utility>

#include "absl/strings/match.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/status.h"
#include "framefeed/decode/frame_folder_reader.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

std::string StemOf(const std::string& file_name) {
  return file_name.substr(0, file_name.rfind('.'));
}

absl::StatusOr<std::vector<std::string>> ListMasks(const std::string& folder) {
  return ListFolder(folder, EntryKind::kFile,
                    [](std::string_view name) { return absl::EndsWithIgnoreCase(name, ".png"); });
}

absl::StatusOr<VosVideo> VosVideo::Open(VosFolders folders) {
  VosVideo video;
  FF_ASSIGN_OR_RETURN(video.frames_, ListFolder(folders.images, EntryKind::kFile, IsImageName));
  if (video.frames_.empty())
    return InvalidArgument(folders.images, ": there is no frame directly in it");
  FF_ASSIGN_OR_RETURN(video.masks_, ListMasks(folders.masks));
  if (video.masks_.empty()) return InvalidArgument(folders.masks, ": there is no PNG mask in it");
  std::map<std::string, int32_t> masks;
  for (int32_t i = 0; i < (folders.all_masks ? std::ssize(video.masks_) : 1); ++i)
    masks.emplace(StemOf(video.masks_[i]), i);
  for (const std::string& frame : video.frames_) {
    const auto mask = masks.find(StemOf(frame));
    if (mask != masks.end())
      video.frames_with_masks_.push_back(static_cast<int32_t>(video.mask_of_frame_.size()));
    video.mask_of_frame_.push_back(mask == masks.end() ? -1 : mask->second);
  }
  video.folders_ = std::move(folders);
  return video;
}

std::string VosVideo::PathOf(int64_t frame) const {
  return JoinPath(folders_.images, FileNameOf(frame));
}

bool VosVideo::Saves(int64_t frame) const {
  return !folders_.to_save || folders_.to_save->contains(StemOf(FileNameOf(frame)));
}

std::optional<std::string> VosVideo::MaskPathOf(int64_t frame) const {
  FF_REQUIRE(frame >= 0 && frame < size());
  if (mask_of_frame_[frame] < 0) return std::nullopt;
  return JoinPath(folders_.masks, masks_[mask_of_frame_[frame]]);
}

std::string VosVideo::first_mask_path() const { return JoinPath(folders_.masks, masks_[0]); }

absl::StatusOr<Picture> VosVideo::PictureOf(int64_t frame) const {
  FF_ASSIGN_OR_RETURN(auto pixels, OpenImage(PathOf(frame), kAsStored));
  return Picture::Images(std::move(pixels));
}

absl::StatusOr<Picture> VosVideo::ClipOf(const std::vector<int64_t>& frames, int clips) const {
  std::vector<std::string> paths;
  for (const int64_t frame : frames) paths.push_back(PathOf(frame));
  return DeferFrameFiles(paths, clips, kAsStored);
}

absl::StatusOr<Size> VosVideo::OriginalSizeOf(int64_t frame, Size stored) const {
  if (folders_.sizes.empty()) return stored;
  FF_ASSIGN_OR_RETURN(const auto pixels,
                      OpenImage(JoinPath(folders_.sizes, FileNameOf(frame)), kAsStored));
  return pixels->frame_size();
}

}  // namespace framefeed::internal

#include "framefeed/datasets/vos/vos_video.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/match.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/status.h"
#include "framefeed/datasets/mask_file.h"
#include "framefeed/decode/frame_folder_reader.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/io/frame_names.h"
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
  FF_ASSIGN_OR_RETURN(video.frames_, ListFrames(folders.images, IsImageName, folders.resources));
  if (video.frames_.empty())
    return InvalidArgument(folders.images, ": there is no frame directly in it");
  FF_ASSIGN_OR_RETURN(video.masks_, ListMasks(folders.masks));
  if (video.masks_.empty()) return InvalidArgument(folders.masks, ": there is no PNG mask in it");
  video.PutMasksInOrderOfFrames();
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

void VosVideo::PutMasksInOrderOfFrames() {
  std::map<std::string, size_t> places;
  for (size_t i = 0; i < frames_.size(); ++i) places.emplace(StemOf(frames_[i]), i);
  const auto has_frame = [&](const std::string& mask) { return places.contains(StemOf(mask)); };
  if (!std::ranges::all_of(masks_, has_frame)) return;
  std::ranges::stable_sort(masks_, {},
                           [&](const std::string& mask) { return places.at(StemOf(mask)); });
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

ImageOptions VosVideo::Decoding(bool upright) const {
  return {
      .alpha = ImageOptions::Alpha::kDrop, .exif_orientation = upright, .resources = resources()};
}

absl::StatusOr<AnnotatedImage> VosVideo::OpenFrame(const std::string& path) const {
  if (!folders_.upright) {
    return OpenAsAnnotated(
        path, Decoding(true), [&] { return SizeOfMask(first_mask_path(), resources()); },
        "set exif_orientation to true or false");
  }
  FF_ASSIGN_OR_RETURN(auto pixels, OpenImage(path, Decoding(*folders_.upright)));
  return AnnotatedImage{std::move(pixels), *folders_.upright};
}

absl::StatusOr<Picture> VosVideo::PictureOf(int64_t frame) const {
  FF_ASSIGN_OR_RETURN(AnnotatedImage image, OpenFrame(PathOf(frame)));
  return Picture::Images(std::move(image.pixels));
}

absl::StatusOr<Picture> VosVideo::ClipOf(const std::vector<int64_t>& frames, int clips) const {
  std::vector<std::string> paths;
  for (const int64_t frame : frames) paths.push_back(PathOf(frame));
  if (folders_.upright) return DeferFrameFiles(paths, clips, Decoding(*folders_.upright));
  FF_ASSIGN_OR_RETURN(const AnnotatedImage first, OpenFrame(paths[0]));
  return DeferFrameFiles(paths, clips, Decoding(first.upright));
}

absl::StatusOr<Size> VosVideo::OriginalSizeOf(int64_t frame, Size own) const {
  if (folders_.sizes.empty()) return own;
  FF_ASSIGN_OR_RETURN(const AnnotatedImage image,
                      OpenFrame(JoinPath(folders_.sizes, FileNameOf(frame))));
  return image.pixels->frame_size();
}

}  // namespace framefeed::internal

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

namespace {

absl::StatusOr<std::vector<std::string>> ListSomeMasks(const std::string& folder) {
  FF_ASSIGN_OR_RETURN(std::vector<std::string> masks, ListMasks(folder));
  if (masks.empty()) return InvalidArgument(folder, ": there is no PNG mask in it");
  return masks;
}

}  // namespace

absl::StatusOr<VosVideo> VosVideo::Open(VosFolders folders) {
  VosVideo video;
  video.folders_ = std::move(folders);
  FF_RETURN_IF_ERROR(video.is_file() ? video.MatchMasksByNumber() : video.MatchMasksByName());
  for (int32_t frame = 0; frame < video.size(); ++frame) {
    if (video.mask_of_frame_[frame] >= 0) video.frames_with_masks_.push_back(frame);
  }
  return video;
}

absl::Status VosVideo::MatchMasksByName() {
  FF_ASSIGN_OR_RETURN(frames_, ListFrames(path(), IsImageName, resources()));
  if (frames_.empty()) return InvalidArgument(path(), ": there is no frame directly in it");
  FF_ASSIGN_OR_RETURN(masks_, ListSomeMasks(folders_.masks));
  PutMasksInOrderOfFrames();
  std::map<std::string, int32_t> masks;
  for (int32_t i = 0; i < (folders_.all_masks ? std::ssize(masks_) : 1); ++i)
    masks.emplace(StemOf(masks_[i]), i);
  for (const std::string& frame : frames_) {
    const auto mask = masks.find(StemOf(frame));
    mask_of_frame_.push_back(mask == masks.end() ? -1 : mask->second);
  }
  return absl::OkStatus();
}

absl::Status VosVideo::MatchMasksByNumber() {
  FF_ASSIGN_OR_RETURN(const auto reader, VideoReader::Open(path(), reading()));
  FF_ASSIGN_OR_RETURN(masks_, ListSomeMasks(folders_.masks));
  std::vector<std::string> stems;
  for (const std::string& mask : masks_) stems.push_back(StemOf(mask));
  FF_ASSIGN_OR_RETURN(const MaskNumbers numbers,
                      MaskNumbers::Of(folders_.masks, stems, reader->size(), folders_.numbers));
  mask_of_frame_.assign(reader->size(), -1);
  for (int32_t i = 0; i < (folders_.all_masks ? std::ssize(masks_) : 1); ++i) {
    if (const std::optional<int64_t> frame = numbers.FrameOf(stems[i])) mask_of_frame_[*frame] = i;
  }
  for (const std::string& stem : folders_.to_save.value_or(std::set<std::string>())) {
    const int64_t frame = numbers.FrameOf(stem).value_or(-1);
    if (frame < 0 || frame >= size()) {
      return InvalidArgument(path(), ": '", stem, "' is to be saved, but is none of its ", size(),
                             " frames; use the video that was annotated, or set "
                             "first_frame_number");
    }
    saved_frames_.insert(frame);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<VideoReader>> VosVideo::OpenReader() const {
  FF_REQUIRE(is_file());
  FF_ASSIGN_OR_RETURN(auto reader, VideoReader::Open(path(), reading()));
  if (reader->size() == size()) return reader;
  return DataLoss(path(), ": it has ", reader->size(), " frames, but had ", size(),
                  " when its masks were matched to them");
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
  return is_file() ? path() : JoinPath(path(), FileNameOf(frame));
}

bool VosVideo::Saves(int64_t frame) const {
  if (!folders_.to_save) return true;
  return is_file() ? saved_frames_.contains(frame)
                   : folders_.to_save->contains(StemOf(FileNameOf(frame)));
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
  FF_REQUIRE(!is_file());
  FF_ASSIGN_OR_RETURN(AnnotatedImage image, OpenFrame(PathOf(frame)));
  return Picture::Images(std::move(image.pixels));
}

absl::StatusOr<Picture> VosVideo::ClipOf(const std::vector<int64_t>& frames, int clips) const {
  FF_REQUIRE(!is_file());
  std::vector<std::string> paths;
  for (const int64_t frame : frames) paths.push_back(PathOf(frame));
  if (folders_.upright) return DeferFrameFiles(paths, clips, Decoding(*folders_.upright));
  FF_ASSIGN_OR_RETURN(const AnnotatedImage first, OpenFrame(paths[0]));
  return DeferFrameFiles(paths, clips, Decoding(first.upright));
}

absl::StatusOr<Size> VosVideo::OriginalSizeOf(int64_t frame, Size own) const {
  if (folders_.sizes.empty()) return own;
  if (folders_.sizes_are_file) {
    FF_ASSIGN_OR_RETURN(const auto reader, VideoReader::Open(folders_.sizes, reading()));
    return reader->frame_size();
  }
  if (is_file()) {
    FF_ASSIGN_OR_RETURN(const auto reader,
                        FrameFolderReader::Open(folders_.sizes, {.image = Decoding(false)}));
    if (reader->size() > 0) return reader->frame_size();
    return InvalidArgument(folders_.sizes, ": there is no frame directly in it");
  }
  FF_ASSIGN_OR_RETURN(const AnnotatedImage image,
                      OpenFrame(JoinPath(folders_.sizes, FileNameOf(frame))));
  return image.pixels->frame_size();
}

}  // namespace framefeed::internal

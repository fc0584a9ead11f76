#include "framefeed/datasets/vos/vos_layouts.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/vos/youtube_meta.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/location.h"
#include "framefeed/io/media_names.h"

namespace framefeed::internal {

namespace {

absl::StatusOr<std::vector<std::string>> ReadImageSet(const std::string& path) {
  FF_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, limits::kListBytes));
  FF_ASSIGN_OR_RETURN(const std::string_view text, WithContext(Utf8Text(bytes), path));
  std::vector<std::string> names;
  for (const std::string_view line :
       absl::StrSplit(text, absl::ByAnyChar("\r\n"), absl::SkipWhitespace())) {
    names.emplace_back(absl::StripAsciiWhitespace(line));
  }
  if (names.empty()) return InvalidArgument(path, ": it lists no video");
  return names;
}

// The names of video files, by their stems.
using FilesByStem = std::multimap<std::string, std::string>;

// Those in `images` whose stem is the name of no folder there.
absl::StatusOr<FilesByStem> VideoFilesIn(const std::string& images) {
  FF_ASSIGN_OR_RETURN(const auto names, ListFolder(images, EntryKind::kFile, IsVideoName));
  FilesByStem files;
  if (names.empty()) return files;
  for (const std::string& name : names) files.emplace(StemOf(name), name);
  FF_ASSIGN_OR_RETURN(const auto folders, ListFolder(images, EntryKind::kFolder));
  for (const std::string& folder : folders) files.erase(folder);
  return files;
}

// The video file of that name in `images`, or else its folder of frames.
absl::StatusOr<std::string> PathOfVideo(const std::string& images, const std::string& name,
                                        const FilesByStem& files) {
  const auto [first, end] = files.equal_range(name);
  if (first == end) return JoinPath(images, name);
  if (std::next(first) == end) return JoinPath(images, first->second);
  return InvalidArgument(images, ": both '", first->second, "' and '", std::next(first)->second,
                         "' could be the video '", name, "'; remove one of them");
}

// Every sub-folder of `images`, and each of `files` that has a folder in `masks`.
absl::StatusOr<std::vector<std::string>> NamesIn(const std::string& images,
                                                 const std::string& masks,
                                                 const FilesByStem& files) {
  FF_ASSIGN_OR_RETURN(std::vector<std::string> names, ListFolder(images, EntryKind::kFolder));
  if (files.empty()) return names;
  FF_ASSIGN_OR_RETURN(const auto folders, ListFolder(masks, EntryKind::kFolder));
  FilesByStem without_masks = files;
  for (const std::string& folder : folders) {
    if (without_masks.erase(folder) > 0) names.push_back(folder);
  }
  if (without_masks.empty()) return names;
  Warning lack = {Warning::Kind::kLeftOut, images,
                  absl::StrCat(without_masks.size(), " of its video files have no masks, such as '",
                               without_masks.begin()->second, "'"),
                  absl::StrCat("put those in ", JoinPath(masks, without_masks.begin()->first))};
  if (names.empty()) return InvalidArgument(images, ": ", lack.message, "; ", lack.remedy);
  Warn(std::move(lack));
  return names;
}

// Without names, every video of `images`.
VosVideos VideosIn(const std::string& images, const std::string& masks, VideoFiles video_files,
                   std::vector<std::string> names = {}) {
  FilesByStem files;
  if (video_files == VideoFiles::kYes) {
    FF_ASSIGN_OR_RETURN(files, VideoFilesIn(images));
  }
  if (names.empty()) {
    FF_ASSIGN_OR_RETURN(names, NamesIn(images, masks, files));
  }
  if (names.empty()) return InvalidArgument(images, ": it has no sub-folder of frames");
  std::ranges::sort(names);
  std::vector<VosFolders> videos;
  for (const std::string& name : names) {
    FF_ASSIGN_OR_RETURN(std::string path, PathOfVideo(images, name, files));
    videos.push_back({name, std::move(path), JoinPath(masks, name)});
    videos.back().images_are_file = files.contains(name);
  }
  return videos;
}

}  // namespace

VosVideos ListPlainVos(const std::string& root, VideoFiles files) {
  FF_ASSIGN_OR_RETURN(std::vector<VosFolders> videos,
                      VideosIn(JoinPath(root, "JPEGImages"), JoinPath(root, "Annotations"), files));
  for (VosFolders& video : videos) {
    FF_ASSIGN_OR_RETURN(const std::vector<std::string> masks, ListMasks(video.masks));
    video.to_save.emplace();
    for (const std::string& mask : masks) video.to_save->insert(StemOf(mask));
  }
  return videos;
}

VosVideos ListDavis(const std::string& root, const std::optional<std::string>& image_set, int size,
                    std::optional<std::string> resolution, VideoFiles files) {
  const std::string images = JoinPath(root, "JPEGImages");
  if (!resolution && size == 480) resolution = "480p";
  for (const char* full : {"Full-Resolution", "1080p"}) {
    if (resolution) break;
    FF_ASSIGN_OR_RETURN(const bool present, IsFolder(JoinPath(images, full)));
    if (present) resolution = full;
  }
  if (!resolution) {
    return MakeError(
        absl::StatusCode::kNotFound,
        images +
            ": it has neither Full-Resolution nor 1080p; for the 480p frames, set size to 480");
  }
  std::vector<std::string> names;
  if (image_set) {
    FF_ASSIGN_OR_RETURN(names, ReadImageSet(JoinPath(JoinPath(root, "ImageSets"), *image_set)));
  }
  FF_ASSIGN_OR_RETURN(
      std::vector<VosFolders> videos,
      VideosIn(JoinPath(images, *resolution), JoinPath(root, "Annotations/" + *resolution), files,
               std::move(names)));
  // DAVIS scores predictions at 480p.
  const std::string small = JoinPath(images, "480p");
  FilesByStem small_files;
  if (files == VideoFiles::kYes && IsFolder(small).value_or(false)) {
    FF_ASSIGN_OR_RETURN(small_files, VideoFilesIn(small));
  }
  for (VosFolders& video : videos) {
    FF_ASSIGN_OR_RETURN(video.sizes, PathOfVideo(small, video.name, small_files));
    video.sizes_are_file = small_files.contains(video.name);
  }
  return videos;
}

VosVideos ListYouTubeVos(const std::string& root, const std::string& split, VideoFiles files) {
  FF_ASSIGN_OR_RETURN(std::vector<VosFolders> videos,
                      VideosIn(JoinPath(root, "all_frames/" + split + "_all_frames/JPEGImages"),
                               JoinPath(root, split + "/Annotations"), files));
  FF_ASSIGN_OR_RETURN(const auto source, OpenFile(JoinPath(root, split + "/meta.json")));
  FF_ASSIGN_OR_RETURN(const auto stems, ParseYouTubeMeta(*source));
  for (VosFolders& video : videos) {
    const auto found = stems.find(video.name);
    if (found == stems.end())
      return InvalidArgument(source->name(), ": it does not list the video '", video.name, "'");
    video.to_save = found->second;
    video.all_masks = true;
  }
  return videos;
}

}  // namespace framefeed::internal

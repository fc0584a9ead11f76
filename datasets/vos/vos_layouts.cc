#include "framefeed/datasets/vos/vos_layouts.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/datasets/vos/youtube_meta.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/location.h"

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

// Without names, every sub-folder of `images`.
VosVideos VideosIn(const std::string& images, const std::string& masks,
                   std::vector<std::string> names = {}) {
  if (names.empty()) {
    FF_ASSIGN_OR_RETURN(names, ListFolder(images, EntryKind::kFolder));
  }
  if (names.empty()) return InvalidArgument(images, ": it has no sub-folder of frames");
  std::ranges::sort(names);
  std::vector<VosFolders> videos;
  for (const std::string& name : names)
    videos.push_back({name, JoinPath(images, name), JoinPath(masks, name)});
  return videos;
}

}  // namespace

VosVideos ListPlainVos(const std::string& root) {
  FF_ASSIGN_OR_RETURN(std::vector<VosFolders> videos,
                      VideosIn(JoinPath(root, "JPEGImages"), JoinPath(root, "Annotations")));
  for (VosFolders& video : videos) {
    FF_ASSIGN_OR_RETURN(const std::vector<std::string> masks, ListMasks(video.masks));
    video.to_save.emplace();
    for (const std::string& mask : masks) video.to_save->insert(StemOf(mask));
  }
  return videos;
}

VosVideos ListDavis(const std::string& root, const std::optional<std::string>& image_set, int size,
                    std::optional<std::string> resolution) {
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
  FF_ASSIGN_OR_RETURN(std::vector<VosFolders> videos,
                      VideosIn(JoinPath(images, *resolution),
                               JoinPath(root, "Annotations/" + *resolution), std::move(names)));
  // DAVIS scores predictions at 480p.
  for (VosFolders& video : videos) video.sizes = JoinPath(images, "480p/" + video.name);
  return videos;
}

VosVideos ListYouTubeVos(const std::string& root, const std::string& split) {
  FF_ASSIGN_OR_RETURN(std::vector<VosFolders> videos,
                      VideosIn(JoinPath(root, "all_frames/" + split + "_all_frames/JPEGImages"),
                               JoinPath(root, split + "/Annotations")));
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

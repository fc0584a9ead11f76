#include "framefeed/table/listing/frame_folders.h"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "framefeed/io/location.h"
#include "framefeed/io/media_names.h"

namespace framefeed::internal {
namespace {

// The images in each folder. The root is "".
using ImageCounts = std::map<std::string, int64_t>;

std::string_view NameOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// Tells which images and folders come from a root's videos.
class Videos {
 public:
  explicit Videos(std::span<const std::string> paths) {
    for (const std::string& path : paths) {
      stems_.insert(std::string_view(path).substr(0, path.rfind('.')));
      stems_.insert(path);
      ++counts_[ParentPath(path)];
    }
  }

  int64_t CountIn(const std::string& folder) const {
    const auto found = counts_.find(folder);
    return found == counts_.end() ? 0 : found->second;
  }

  // Whether a video lies beside the image, as a.mp4 does beside a.jpg and a_001.jpg.
  bool OwnImage(std::string_view path) const {
    if (stems_.empty()) return false;
    for (size_t end = path.size() - NameOf(path).size(); end != path.npos;) {
      end = path.find_first_of("._-", end + 1);
      if (stems_.contains(path.substr(0, end))) return true;
    }
    return false;
  }

  // Whether there is an a.mp4 for the folder a, a_frames or frames/a, or one inside the folder a.
  bool OwnFolder(const std::string& folder) const {
    const std::string parent = ParentPath(folder);
    return stems_.contains(absl::StripSuffix(folder, "_frames")) ||
           stems_.contains(JoinPath(folder, NameOf(folder))) ||
           (absl::StrContainsIgnoreCase(NameOf(parent), "frames") &&
            stems_.contains(JoinPath(ParentPath(parent), NameOf(folder))));
  }

 private:
  std::set<std::string_view> stems_;
  std::map<std::string, int64_t> counts_;
};

// A folder that holds clips is no clip itself, unless they are all shorter than it would be.
void DropCovers(ImageCounts& images) {
  std::set<std::string> covers;
  for (const auto& [folder, count] : images) {
    for (std::string above = folder; !above.empty();) {
      above = ParentPath(above);
      const auto found = images.find(above);
      if (found != images.end() && (found->second == 1 || found->second < count))
        covers.insert(above);
    }
  }
  for (const std::string& folder : covers) images.erase(folder);
}

}  // namespace

std::vector<std::string> FindFrameFolders(std::span<const std::string> files,
                                          std::span<const std::string> videos) {
  const Videos sources(videos);
  ImageCounts images;
  for (const std::string& path : files) {
    if (IsImageName(path) && !sources.OwnImage(path)) ++images[ParentPath(path)];
  }
  DropCovers(images);
  const auto has_class = [](const std::string& path) { return absl::StrContains(path, '/'); };
  const bool videos_have_classes = std::ranges::any_of(videos, has_class);
  std::vector<std::string> folders;
  for (const auto& [folder, count] : images) {
    // A lone image is a poster wherever the videos, and not such folders, make up the dataset.
    const bool is_poster =
        count == 1 && !videos.empty() && (videos_have_classes || !has_class(folder));
    if (is_poster || count <= sources.CountIn(folder) || sources.OwnFolder(folder)) continue;
    folders.push_back(folder.empty() ? "." : folder);
  }
  return folders;
}

}  // namespace framefeed::internal

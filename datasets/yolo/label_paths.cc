#include "framefeed/datasets/yolo/label_paths.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/core/warnings.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {
namespace {

using Names = std::vector<std::string>;

bool IsLabelName(std::string_view name) { return absl::EndsWithIgnoreCase(name, ".txt"); }

std::string_view NameOf(std::string_view path) {
  path = WithoutQuery(path);
  return path.substr(path.rfind('/') + 1);
}

std::string_view StemOf(std::string_view name) { return name.substr(0, name.rfind('.')); }

// Windows and macOS take names with one such key for the same.
std::string LooseKey(std::string_view name) { return absl::AsciiStrToLower(Composed(name)); }

// Pairs the images of one folder with the label files of one folder.
class FolderPairing {
 public:
  FolderPairing(std::string folder, const Names& names)
      : folder_(std::move(folder)), names_(names.begin(), names.end()) {}

  absl::Status Pair(const std::vector<int64_t>& members, const Names& images, Names& labels) {
    for (const int64_t i : members) {
      const std::string name = absl::StrCat(StemOf(NameOf(images[i])), ".txt");
      if (names_.contains(name)) FF_RETURN_IF_ERROR(Claim(name, images[i], labels[i]));
    }
    // A file that no image has claimed may be spelt otherwise, or have an extension too many.
    std::map<std::string, std::string> loose;
    for (const std::string& name : Unclaimed()) loose.emplace(LooseKey(StemOf(name)), name);
    for (const int64_t i : members) {
      if (loose.empty() || !labels[i].empty()) continue;
      const std::string name = LooseKey(NameOf(images[i]));
      const std::string stem(StemOf(name));
      for (const std::string& key : {name, stem, stem + ".txt"}) {
        if (labels[i].empty() && loose.contains(key))
          FF_RETURN_IF_ERROR(Claim(loose.at(key), images[i], labels[i]));
      }
    }
    return absl::OkStatus();
  }

  Names Unclaimed() const {
    Names names;
    for (const std::string& name : names_) {
      if (!owners_.contains(name)) names.push_back(name);
    }
    return names;
  }

 private:
  absl::Status Claim(const std::string& name, const std::string& image, std::string& label) {
    label = JoinListed(folder_, name);
    const std::string_view owner = owners_.emplace(name, NameOf(image)).first->second;
    if (owner == NameOf(image)) return absl::OkStatus();
    return RefuseToGuess(
        label, absl::StrCat("it may hold the labels of ", owner, " or of ", NameOf(image)),
        "remove or rename one of them");
  }

  std::string folder_;
  std::set<std::string> names_;
  std::map<std::string, std::string_view> owners_;  // The name of each claimed file's image.
};

}  // namespace

std::string UsualLabelPathOf(const std::string& image) {
  const std::string_view bare = WithoutQuery(image);
  std::string path = absl::StrCat(StemOf(bare), ".txt");
  // A URL's host or bucket is no folder, even if it is called images.
  const size_t start = IsUrl(path) ? path.find("://") + 3 : 0;
  const size_t place = ("/" + path).rfind("/images/");
  if (place != path.npos && (start == 0 || place > start)) path.replace(place, 6, "labels");
  return path + image.substr(bare.size());
}

absl::StatusOr<YoloLabelPaths> FindYoloLabels(const YoloImages& images,
                                              const Resources& resources) {
  std::map<std::string, std::vector<int64_t>> by_folder;
  for (int64_t i = 0; const std::string& image : images.paths)
    by_folder[FolderOf(image)].push_back(i++);
  YoloLabelPaths labels = {Names(images.paths.size())};
  for (const auto& [beside, members] : by_folder) {
    std::string folder = FolderOf(UsualLabelPathOf(images.paths[members[0]]));
    absl::StatusOr<Names> names = ListFolder(folder, EntryKind::kFile, IsLabelName, resources);
    if (absl::IsNotFound(names.status()) || (names.ok() && names->empty())) {
      folder = beside;
      names = ListFolder(folder, EntryKind::kFile, IsLabelName, resources);
    }
    if (absl::IsNotFound(names.status())) continue;
    if (!names.ok() && BlamesTheFile(names.status())) {
      for (const int64_t i : members) labels.paths[i] = UsualLabelPathOf(images.paths[i]);
      continue;
    }
    FF_RETURN_IF_ERROR(names.status());
    FolderPairing pairing(folder, *names);
    FF_RETURN_IF_ERROR(pairing.Pair(members, images.paths, labels.paths));
    for (const std::string& name : images.are_whole_folders ? pairing.Unclaimed() : Names()) {
      // labelImg keeps the names of the classes there.
      if (name != "classes.txt") labels.without_image.push_back(JoinListed(folder, name));
    }
  }
  return labels;
}

}  // namespace framefeed::internal

#include "framefeed/datasets/segmentation/mask_pairs.h"

#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/core/warnings.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/decode/label_files.h"
#include "framefeed/io/byte_source.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

namespace {

// From a path without its suffix and extension to the whole one.
using Files = std::map<std::string, std::string>;

bool IsPngName(std::string_view name) { return absl::EndsWithIgnoreCase(name, ".png"); }

// `others` is the suffix of the other kind of file, which may lie in the same folder.
absl::StatusOr<Files> FilesIn(const std::string& folder, bool (*is_name)(std::string_view),
                              const std::string& suffix, const std::string& others) {
  FF_ASSIGN_OR_RETURN(const std::vector<std::string> paths, ListFiles(folder, is_name));
  Files files;
  for (const std::string& path : paths) {
    std::string_view stem = std::string_view(path).substr(0, path.rfind('.'));
    const bool is_other = others.size() > suffix.size() && stem.ends_with(others);
    if (is_other || !absl::ConsumeSuffix(&stem, suffix)) continue;
    const auto [entry, is_new] = files.emplace(Composed(stem), path);
    if (is_new) continue;
    // Some datasets ship their masks in a second format beside PNG.
    if (is_name == IsMaskName && IsPngName(path) != IsPngName(entry->second)) {
      if (IsPngName(path)) entry->second = path;
      continue;
    }
    FF_RETURN_IF_ERROR(RefuseToGuess(
        folder,
        absl::StrCat(entry->second, " and ", path, " have one name, so their partner is unclear"),
        "remove or rename one of them"));
  }
  return files;
}

absl::Status NoteSingles(const std::string& folder, const Files& files, const Files& partners,
                         std::string_view lack, bool skips) {
  std::vector<const std::string*> singles;
  for (const auto& [stem, path] : files) {
    if (!partners.contains(stem)) singles.push_back(&path);
  }
  if (singles.empty()) return absl::OkStatus();
  Warning warning = {
      Warning::Kind::kLeftOut, JoinPath(folder, *singles[0]),
      absl::StrCat("it has no ", lack, " of its name; files left out for that: ", singles.size()),
      "add their partners, or name the samples that you want in a list"};
  if (skips) {
    Warn(std::move(warning));
    return absl::OkStatus();
  }
  warning.remedy += ", or set skip_unpaired";
  return Refuse(std::move(warning));
}

absl::StatusOr<std::vector<MaskPair>> ListedPairs(const std::string& list, const Files& images,
                                                  const Files& masks) {
  FF_ASSIGN_OR_RETURN(const std::string text, ReadFile(list, limits::kListBytes));
  if (text.find('\0') != text.npos) return WithContext(NotUtf8(), list);
  std::vector<MaskPair> pairs;
  for (const std::string_view line :
       absl::StrSplit(absl::StripPrefix(text, "\xEF\xBB\xBF"), absl::ByAnyChar("\r\n"),
                      absl::SkipWhitespace())) {
    const std::string name = Composed(absl::StripAsciiWhitespace(line));
    if (images.contains(name) && masks.contains(name)) {
      pairs.push_back({images.at(name), masks.at(name)});
      continue;
    }
    FF_RETURN_IF_ERROR(
        Refuse({Warning::Kind::kBadAnnotation, list,
                absl::StrCat("'", name, "' has no ", images.contains(name) ? "mask" : "image"),
                "add the file, or remove the line"}));
  }
  if (pairs.empty()) return InvalidArgument(list, ": it lists no image");
  return pairs;
}

}  // namespace

absl::StatusOr<std::vector<MaskPair>> ListMaskPairs(const MaskFolders& folders) {
  FF_ASSIGN_OR_RETURN(const Files images, FilesIn(folders.images, IsImageName, folders.image_suffix,
                                                  folders.mask_suffix));
  FF_ASSIGN_OR_RETURN(const Files masks, FilesIn(folders.masks, IsMaskName, folders.mask_suffix,
                                                 folders.image_suffix));
  if (masks.empty() && folders.mask_suffix.empty()) {
    return InvalidArgument(folders.masks,
                           ": it has no PNG, TIFF or BMP file; save the masks in one of these "
                           "formats, which keep every label");
  }
  if (folders.list) return ListedPairs(*folders.list, images, masks);
  std::vector<MaskPair> pairs;
  for (const auto& [stem, image] : images) {
    if (const auto mask = masks.find(stem); mask != masks.end())
      pairs.push_back({image, mask->second});
  }
  if (pairs.empty()) {
    return InvalidArgument("none of the ", images.size(), " images in ", folders.images,
                           " has the name of one of the ", masks.size(), " masks in ",
                           folders.masks,
                           "; if their names end differently, set image_suffix and mask_suffix");
  }
  FF_RETURN_IF_ERROR(NoteSingles(folders.images, images, masks, "mask", folders.skip_unpaired));
  FF_RETURN_IF_ERROR(NoteSingles(folders.masks, masks, images, "image", folders.skip_unpaired));
  return pairs;
}

}  // namespace framefeed::internal

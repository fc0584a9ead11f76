#include "framefeed/datasets/listing/class_folders.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/match.h"
#include "framefeed/core/status.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/listing/label_numbering.h"
#include "framefeed/datasets/listing/stray_media.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {
namespace {

using Paths = std::vector<std::string>;

// Moves the paths that `wanted` accepts out of `paths`.
Paths Take(Paths& paths, bool (*wanted)(std::string_view)) {
  Paths rest;
  std::erase_if(paths, [&](const std::string& path) {
    if (!wanted(path)) rest.push_back(path);
    return !wanted(path);
  });
  return std::exchange(paths, std::move(rest));
}

// The folders that directly hold images, if those are the dataset rather than its `videos`.
Paths FrameFoldersInstead(int64_t videos, const Paths& other_files) {
  std::map<std::string, int64_t> frames;
  for (const std::string& path : other_files) {
    if (IsImageName(path)) ++frames[absl::StrContains(path, '/') ? ParentPath(path) : "."];
  }
  // A single image beside videos is a thumbnail.
  const int64_t clips =
      std::ranges::count_if(frames, [](const auto& item) { return item.second > 1; });
  Paths folders;
  if (videos > 0 && clips <= videos) return folders;
  for (const auto& [folder, count] : frames) folders.push_back(folder);
  return folders;
}

absl::StatusOr<FileTable> TableOf(const Paths& paths, const ListOptions& options) {
  if (paths.empty())
    return InvalidArgument("there is no ", options.media.noun, " in it or its sub-folders");
  FileTable table = {.multi_label = options.multi_label};
  LabelNumbering numbering;
  for (std::string_view path : paths) {
    table.paths.Add(path);
    while (path.starts_with("./")) path.remove_prefix(2);
    if (const size_t slash = path.find('/'); slash != std::string_view::npos) {
      table.labels.push_back(numbering.Intern(path.substr(0, slash), 0));
    }
    table.label_ends.push_back(table.labels.size());
  }
  FF_RETURN_IF_ERROR(numbering.Finish(options.classes, /*numbers_allowed=*/false, table));
  return table;
}

void WarnOfNumbersInTextOrder(const std::string& root, const std::vector<std::string>& classes) {
  const auto is_number = [](const std::string& name) { return ParseLabelNumber(name).has_value(); };
  if (!std::ranges::all_of(classes, is_number)) return;
  const auto after = std::ranges::is_sorted_until(classes, {}, ParseLabelNumber);
  if (after == classes.end()) return;
  Warn({Warning::Kind::kGuessed, root,
        absl::StrCat("its folders are numbers, but are labelled in the order of text, so ",
                     after[-1], " has the label ", after - classes.begin() - 1),
        "give `classes` in the order that you want"});
}

}  // namespace

absl::StatusOr<FileTable> ListClassFolders(const std::string& root, const ListOptions& options) {
  FF_ASSIGN_OR_RETURN(Paths rest, ListFiles(root, [](std::string_view) { return true; }));
  Paths taken = Take(rest, options.media.is_name);
  std::string noun = absl::StrCat(options.media.noun, "s");
  const bool images_are_frames = options.media.timed && !options.media.is_name("photo.jpg");
  if (Paths folders = images_are_frames ? FrameFoldersInstead(std::ssize(taken), rest) : Paths();
      !folders.empty()) {
    std::erase_if(rest, IsImageName);
    std::ranges::move(std::exchange(taken, std::move(folders)), std::back_inserter(rest));
    noun = "folders of frames";
  }
  WarnOfStrayMedia(root, rest, noun);
  FF_ASSIGN_OR_RETURN(FileTable table, WithContext(TableOf(taken, options), root));
  if (options.classes.empty()) WarnOfNumbersInTextOrder(root, table.classes);
  return table;
}

}  // namespace framefeed::internal

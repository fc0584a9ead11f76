#include "framefeed/table/listing/class_folders.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/core/warnings.h"
#include "framefeed/io/cell_path.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/location.h"
#include "framefeed/io/media_names.h"
#include "framefeed/table/listing/folder_metadata.h"
#include "framefeed/table/listing/frame_folders.h"
#include "framefeed/table/listing/split_names.h"
#include "framefeed/table/listing/stray_media.h"

namespace framefeed::internal {
namespace {

using Paths = std::vector<std::string>;

// What a root holds. All paths start at it.
struct Contents {
  Paths files;          // The dataset's kind of media.
  Paths folders;        // Of frames.
  Paths others;         // Every other file.
  Paths declined = {};  // The videos or folders of frames that `clips_from` does not ask for.
};

// Empty for what lies directly in the root.
std::string_view ClassFolderOf(std::string_view path) {
  while (path.starts_with("./")) path.remove_prefix(2);
  const size_t slash = path.find('/');
  return slash == path.npos ? "" : path.substr(0, slash);
}

bool IsLoose(std::string_view path) { return ClassFolderOf(path).empty(); }

// Windows leaves these in folders that their owner takes for empty.
bool IsFolderSetting(std::string_view name) {
  return absl::EndsWithIgnoreCase(name, "/Thumbs.db") ||
         absl::EndsWithIgnoreCase(name, "/desktop.ini");
}

absl::StatusOr<Contents> ContentsOf(const std::string& root, const ListOptions& options) {
  FF_ASSIGN_OR_RETURN(Paths all, ListFiles(root, AnyName, options.resources));
  Contents contents;
  for (std::string& path : all)
    (options.media.is_name(path) ? contents.files : contents.others).push_back(std::move(path));
  const bool images_are_frames = options.media.timed && !options.media.is_name("photo.jpg");
  if (!images_are_frames) return contents;
  if (options.clips_from == ClipsFrom::kFrameFolders) contents.declined.swap(contents.files);
  contents.folders = FindFrameFolders(contents.others, contents.files);
  if (options.clips_from == ClipsFrom::kVideos) contents.declined.swap(contents.folders);
  return contents;
}

// Beside class folders, whatever lies in none of them is no sample.
absl::Status DropLooseMedia(const std::string& root, const ListOptions& options,
                            Contents& contents) {
  const int64_t loose = std::ranges::count_if(contents.files, IsLoose) +
                        std::ranges::count_if(contents.folders, IsLoose);
  const int64_t labelled = std::ssize(contents.files) + std::ssize(contents.folders) - loose;
  if (loose == 0 || labelled == 0) return absl::OkStatus();
  const auto file = std::ranges::find_if(contents.files, IsLoose);
  const std::string first = JoinListed(
      root,
      file != contents.files.end() ? *file : *std::ranges::find_if(contents.folders, IsLoose));
  if (loose > labelled && options.classes.empty() && options.class_order == ClassOrder::kUnstated) {
    FF_RETURN_IF_ERROR(RefuseToGuess(
        root,
        absl::StrCat(loose, " of its samples lie in no sub-folder, such as ", first, ", and only ",
                     labelled, " in one, so its sub-folders may not be classes"),
        "set `classes: by_name` to take only the sub-folders, or name the samples in a `list`"));
  } else {
    Warn({Warning::Kind::kLeftOut, first,
          absl::StrCat("it lies in no class folder; samples left out for that: ", loose),
          "move them into class folders, or away"});
  }
  std::erase_if(contents.files, IsLoose);
  std::erase_if(contents.folders, IsLoose);
  return absl::OkStatus();
}

// The sub-folders of a root that give no sample.
struct IdleFolders {
  Paths empty;
  Paths with_other_files;
};

absl::StatusOr<IdleFolders> IdleFoldersOf(const std::string& root, const Contents& contents,
                                          const Resources& resources) {
  std::set<std::string_view> with_media;
  for (const Paths* paths : {&contents.files, &contents.folders, &contents.declined}) {
    for (const std::string& path : *paths) with_media.insert(ClassFolderOf(path));
  }
  std::set<std::string_view> with_files;
  for (const std::string& path : contents.others) {
    if (!IsFolderSetting(path)) with_files.insert(ClassFolderOf(path));
  }
  FF_ASSIGN_OR_RETURN(const Paths names, ListFolder(root, EntryKind::kFolder, AnyName, resources));
  IdleFolders idle;
  for (const std::string& name : names) {
    if (with_media.contains(name)) continue;
    (with_files.contains(name) ? idle.with_other_files : idle.empty).push_back(name);
  }
  return idle;
}

// A folder with other files may be a class that lacks samples, or hold notes. That matters only
// if it would take another class's number.
absl::Status CheckFolderOfOtherFiles(const std::string& root, const std::string& folder,
                                     const ListOptions& options, const Paths& classes) {
  Paths pair = {Visible(folder), classes.back()};
  SortClasses(options.class_order, pair);
  if (pair[0] == classes.back()) return absl::OkStatus();
  return RefuseToGuess(
      JoinListed(root, folder),
      absl::StrCat("it holds files but no ", options.media.noun,
                   ", and the labels of later folders depend on whether it is a class"),
      "give `classes`, or else empty the folder if it is a class and move it away if it is none");
}

absl::StatusOr<FileTable> TableOf(const std::string& root, const Contents& contents,
                                  const ListOptions& options) {
  Paths paths;
  std::ranges::merge(contents.files, contents.folders, std::back_inserter(paths));
  if (paths.empty()) {
    const bool has_parquet = std::ranges::any_of(contents.others, CellPath::CanLeadInto);
    return InvalidArgument(
        "there is no ", options.media.noun, " in it or its sub-folders",
        has_parquet ? "; name its Parquet files in `list`, as in data/train-*.parquet" : "");
  }
  FileTable table = {.multi_label = options.multi_label};
  LabelNumbering numbering(root);
  for (const std::string& path : paths) {
    table.paths.Add(path);
    if (const auto id = numbering.Intern(ClassFolderOf(path), 0)) table.labels.push_back(*id);
    table.label_ends.push_back(table.labels.size());
  }
  const bool folders_give_classes = options.classes.empty() && !table.labels.empty();
  IdleFolders idle;
  if (folders_give_classes) {
    FF_ASSIGN_OR_RETURN(idle, IdleFoldersOf(root, contents, options.resources));
  }
  for (const std::string& name : idle.empty) numbering.Intern(name, 0);
  FF_RETURN_IF_ERROR(
      numbering.Finish(options.classes, options.class_order, /*numbers_allowed=*/false, table));
  for (const std::string& name : idle.with_other_files)
    FF_RETURN_IF_ERROR(CheckFolderOfOtherFiles(root, name, options, table.classes));
  if (folders_give_classes && options.class_order == ClassOrder::kUnstated)
    FF_RETURN_IF_ERROR(CheckOrderOfFolders(root, table.classes));
  return table;
}

// Training on all splits at once, with each as a class, is never what is meant.
absl::Status CheckHoldsNoSplits(const std::string& root, const Contents& contents,
                                const ListOptions& options) {
  // A large vocabulary may well have the words train and test.
  constexpr size_t kMostFolders = 10;
  std::set<std::string_view> folders;
  for (const Paths* paths : {&contents.files, &contents.folders}) {
    for (const std::string& path : *paths) folders.insert(ClassFolderOf(path));
  }
  folders.erase("");
  if (folders.size() > kMostFolders) return absl::OkStatus();
  const Paths splits = SplitsAmong(Paths(folders.begin(), folders.end()));
  if (splits.empty() || std::ranges::count(options.classes, splits[0]) > 0) return absl::OkStatus();
  const auto training = std::ranges::find_if(
      splits, [](const std::string& name) { return absl::StrContainsIgnoreCase(name, "train"); });
  const bool has_metadata = std::ranges::any_of(contents.others, [](const std::string& path) {
    return IsLoose(path) && IsMetadataName(path);
  });
  return RefuseToGuess(
      root,
      absl::StrCat("its sub-folders are named as splits, not as classes: ",
                   absl::StrJoin(splits, ", ")),
      absl::StrCat("set `root` to one, such as ",
                   JoinListed(root, training == splits.end() ? splits[0] : *training),
                   has_metadata ? ", or give its metadata as `list` to take all" : "",
                   "; if they are classes, name them in `classes`"));
}

// Warns of the media that the metadata does not name. False if it is about another kind of media.
bool DescribesSamples(const std::string& root, const FileTable& described, const Media& media,
                      const Contents& contents) {
  std::vector<std::string_view> paths;
  for (int64_t row = 0; row < described.paths.size(); ++row)
    paths.push_back(absl::StripSuffix(described.paths[row], "/"));
  std::ranges::sort(paths);
  const auto is_described = [&](std::string_view path) {
    return std::ranges::binary_search(paths, path);
  };
  if (std::ranges::none_of(paths, media.is_name) &&
      std::ranges::none_of(contents.folders, is_described))
    return false;
  Paths left_out;
  for (const Paths* samples : {&contents.files, &contents.folders})
    std::ranges::remove_copy_if(*samples, std::back_inserter(left_out), is_described);
  if (!left_out.empty()) {
    Warn({Warning::Kind::kLeftOut, JoinListed(root, left_out[0]),
          absl::StrCat("the folder's metadata does not name it; samples left out for that: ",
                       left_out.size()),
          "give each a row there, or move them away"});
  }
  return true;
}

// Metadata without labels leaves them to the class folders, which keep their numbers also where it
// names none of their files.
absl::Status LabelByClassFolders(const std::string& root, const Contents& contents,
                                 const ListOptions& options, FileTable& described) {
  for (int64_t row = 0; row < described.paths.size(); ++row) {
    const std::string_view path = described.paths[row];
    if (IsLoose(path) || IsUrl(path) || path.starts_with("../")) return absl::OkStatus();
  }
  FF_ASSIGN_OR_RETURN(const FileTable by_folders, TableOf(root, contents, options));
  LabelNumbering numbering(root);
  for (int64_t row = 0; row < described.paths.size(); ++row) {
    if (const auto id = numbering.Intern(ClassFolderOf(described.paths[row]), 0))
      described.labels.push_back(*id);
    described.label_ends[row] = described.labels.size();
  }
  return numbering.Finish(by_folders.classes, options.class_order, /*numbers_allowed=*/false,
                          described);
}

}  // namespace

absl::Status CheckOrderOfFolders(const std::string& root, const std::vector<std::string>& classes) {
  Paths by_number = classes;
  SortClasses(ClassOrder::kByNumber, by_number);
  if (by_number == classes || !AreNumbered(classes)) return absl::OkStatus();
  const auto early = std::ranges::mismatch(classes, by_number).in1;
  return RefuseToGuess(
      root,
      absl::StrCat("its folders are numbered, so '", *early, "' has the label ",
                   std::ranges::find(by_number, *early) - by_number.begin(), " by number but ",
                   early - classes.begin(), " by name"),
      "set `classes: by_number`, as timm sorts them, or `classes: by_name`, as torchvision does");
}

absl::StatusOr<FileTable> ListClassFolders(const std::string& root, const ListOptions& options) {
  FF_ASSIGN_OR_RETURN(Contents contents, ContentsOf(root, options));
  FF_RETURN_IF_ERROR(CheckHoldsNoSplits(root, contents, options));
  FF_ASSIGN_OR_RETURN(std::optional<FileTable> described,
                      ReadFolderMetadata(root, contents.others, options));
  if (described && DescribesSamples(root, *described, options.media, contents)) {
    if (described->labels.empty())
      FF_RETURN_IF_ERROR(
          WithContext(LabelByClassFolders(root, contents, options, *described), root));
    return *std::move(described);
  }
  const bool has_frames = !contents.folders.empty() || !contents.declined.empty();
  FF_RETURN_IF_ERROR(DropLooseMedia(root, options, contents));
  if (!contents.files.empty() && !contents.folders.empty() &&
      options.clips_from == ClipsFrom::kUnstated) {
    FF_RETURN_IF_ERROR(
        RefuseToGuess(root,
                      absl::StrCat("it holds both videos (", contents.files.size(), ", such as ",
                                   contents.files[0], ") and folders of frames (",
                                   contents.folders.size(), ", such as ", contents.folders[0], ")"),
                      "set `clips_from` to videos, frame_folders or both"));
  }
  absl::StatusOr<FileTable> table = WithContext(TableOf(root, contents, options), root);
  if (has_frames) std::erase_if(contents.others, IsImageName);
  WarnOfStrayMedia(root, contents.others,
                   has_frames ? "videos and frames" : absl::StrCat(options.media.noun, "s"));
  return table;
}

}  // namespace framefeed::internal

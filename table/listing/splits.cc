#include "framefeed/table/listing/splits.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "framefeed/core/secrets.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/core/warnings.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/location.h"
#include "framefeed/io/path_pattern.h"
#include "framefeed/table/listing/class_folders.h"
#include "framefeed/table/listing/folder_metadata.h"
#include "framefeed/table/listing/split_names.h"

namespace framefeed::internal {
namespace {

using Names = std::vector<std::string>;

// Without the slashes and dots that may follow a folder's name, and without a URL's query.
std::string PlainPath(std::string_view split) {
  std::string_view path = WithoutQuery(split);
  while (path.size() > 1 && (path.ends_with('/') || path.ends_with("/."))) path.remove_suffix(1);
  if (std::error_code error; path.empty() || path == ".")
    return std::filesystem::current_path(error);
  return std::string(path);
}

struct SplitClasses {
  Names names;
  bool are_folders = false;
};

// Where the first of several lists names its classes, the others need not be read.
absl::StatusOr<SplitClasses> ClassesOfLists(const Names& paths, const std::string& split,
                                            const ListOptions& options) {
  std::vector<ListFile> lists;
  for (const std::string& path : paths) lists.push_back({path});
  FF_ASSIGN_OR_RETURN(FileTable table, ReadFileLists(std::span(lists).first(1), options, split));
  if (!table.has_own_classes && lists.size() > 1) {
    FF_ASSIGN_OR_RETURN(table, ReadFileLists(lists, options, split));
  }
  return SplitClasses{std::move(table.classes)};
}

// Only the top of a folder is listed, so that a training split of millions costs no time.
absl::StatusOr<SplitClasses> ClassesOf(const std::string& split, ListOptions options) {
  const WarningCollector about_another_split;
  options.classes.clear();
  if (IsPattern(split)) {
    FF_ASSIGN_OR_RETURN(const Names paths, ExpandPattern(split, options.resources));
    return ClassesOfLists(paths, split, options);
  }
  const auto file = OpenFile(split, options.resources);
  if (file.ok() && !absl::EndsWithIgnoreCase(WithoutQuery(split), ".tar"))
    return ClassesOfLists({split}, split, options);
  if (!file.ok() && !BlamesTheFile(file.status())) return file.status();
  FF_ASSIGN_OR_RETURN(const Names metadata,
                      ListFolder(split, EntryKind::kFile, IsMetadataName, options.resources));
  FF_ASSIGN_OR_RETURN(std::optional<FileTable> described,
                      ReadFolderMetadata(split, metadata, options));
  if (described && !described->labels.empty()) return SplitClasses{std::move(described->classes)};
  FF_ASSIGN_OR_RETURN(Names names,
                      ListFolder(split, EntryKind::kFolder, AnyName, options.resources));
  for (std::string& name : names) name = Visible(name);
  SortClasses(options.class_order, names);
  std::set<std::string> keys;
  std::erase_if(names,
                [&](const std::string& name) { return !keys.insert(ClassKey(name)).second; });
  return SplitClasses{std::move(names), /*are_folders=*/true};
}

// The split that the sole value of `classes` names. Nothing if it is the name of a class.
std::optional<std::string> SplitNamedBy(const std::string& value, const std::string& own) {
  if (IsUrl(value) || (value.find('.') != value.npos && value.find('*') != value.npos))
    return value;
  std::error_code absent;
  if (value.find_first_of("/.") != value.npos && std::filesystem::exists(value, absent))
    return value;
  // A bare word is a class, unless it is plainly this split or the training split beside it.
  const std::string path = PlainPath(own);
  const std::string beside = JoinPath(ParentPath(path), value);
  const bool is_split = beside == path || absl::StartsWithIgnoreCase(value, "train");
  if (is_split && std::filesystem::exists(beside, absent)) return beside;
  return std::nullopt;
}

// `name` with the word that marks it as a split for evaluation replaced by train and training, in
// the same letter case. Empty if it has no such word.
Names TrainingNamesFor(const std::string& name) {
  const std::string lower = absl::AsciiStrToLower(name);
  for (const std::string_view word :
       {"validation", "valid", "evaluation", "eval", "val", "testing", "test", "holdout", "dev"}) {
    const size_t at = lower.find(word);
    if (at == lower.npos) continue;
    Names names = {"train", "training"};
    for (std::string& training : names) {
      if (absl::ascii_isupper(name[at + 1])) absl::AsciiStrToUpper(&training);
      if (absl::ascii_isupper(name[at])) training[0] = 'T';
      training = std::string(name).replace(at, word.size(), training);
    }
    return names;
  }
  return {};
}

// Where a training split would lie, the likeliest place first. Trying these few names is quick
// also where the parent folder is huge, or is on a server that does not list.
Names PlacesOfTrainingSplit(const std::string& split) {
  const std::string path = PlainPath(split);
  const std::string parent = ParentPath(path);
  const auto name_of = [](const std::string& of) { return of.substr(of.rfind('/') + 1); };
  const auto beside = [&](const std::string& other, const std::string& name) {
    return other.substr(0, other.size() - name_of(other).size()) + name;
  };
  // A URL's host is never changed, since its login and query are meant for that host alone.
  const auto training_names = [&](const std::string& of) {
    return beside(of, "").ends_with("://") ? Names() : TrainingNamesFor(name_of(of));
  };
  Names places;
  for (const std::string& name : training_names(path)) places.push_back(beside(path, name));
  for (const std::string& name : training_names(parent))
    places.push_back(absl::StrCat(beside(parent, name), "/", name_of(path)));
  const std::filesystem::path name = name_of(path);
  if (!IsUrl(path) && !absl::EqualsIgnoreCase(name.stem().string(), "train")) {
    for (const std::string& other :
         Names{"train" + name.extension().string(), "train", "train.csv"})
      places.push_back(beside(path, other));
  }
  for (std::string& place : places) place += split.substr(WithoutQuery(split).size());
  return places;
}

absl::Status CheckAgreement(const std::string& split, const Names& classes,
                            const std::string& training, const Names& training_classes) {
  const auto [own, other] =
      std::ranges::mismatch(classes, training_classes, {}, ClassKey, ClassKey);
  if (own == classes.end() || other == training_classes.end()) return absl::OkStatus();
  return RefuseToGuess(
      split,
      absl::StrCat("its label ", own - classes.begin(), " would be '", *own,
                   "', but in the training split ", training, " that is '", *other, "'"),
      "set `classes` to the path of the split whose numbering you mean, or to the names in order");
}

}  // namespace

absl::Status ExpandClasses(const std::string& split, ListOptions& options) {
  Names& classes = options.classes;
  if (classes.empty() || classes.size() > 2) return absl::OkStatus();
  const bool by_name = absl::EqualsIgnoreCase(classes[0], "by_name");
  if (by_name || absl::EqualsIgnoreCase(classes[0], "by_number")) {
    options.class_order = by_name ? ClassOrder::kByName : ClassOrder::kByNumber;
    classes.erase(classes.begin());
  }
  const auto named = classes.size() == 1 ? SplitNamedBy(classes[0], split) : std::nullopt;
  if (!named) return absl::OkStatus();
  FF_ASSIGN_OR_RETURN(SplitClasses found, WithContext(ClassesOf(*named, options), "classes"));
  if (found.names.empty())
    return InvalidArgument("classes: ", *named,
                           " has no labels with names; give a file of names as classes_file");
  if (found.are_folders && options.class_order == ClassOrder::kUnstated)
    FF_RETURN_IF_ERROR(CheckOrderOfFolders(*named, found.names));
  classes = std::move(found.names);
  return absl::OkStatus();
}

absl::Status CheckAgainstTrainingSplit(const std::string& split, const Names& classes,
                                       const ListOptions& options) {
  if (classes.empty()) return absl::OkStatus();
  std::set<std::string> keys;
  for (const std::string& name : classes) keys.insert(ClassKey(name));
  const auto is_shared = [&](const std::string& name) { return keys.contains(ClassKey(name)); };
  for (const std::string& place : PlacesOfTrainingSplit(split)) {
    const absl::StatusOr<SplitClasses> training = ClassesOf(place, options);
    // A server may refuse a path that the user never named, which says nothing about this split.
    const absl::Status& status = training.status();
    if (!status.ok() && !BlamesTheFile(status) && (!IsUrl(place) || absl::IsCancelled(status)))
      return status;
    // Few-shot sets have splits without a class in common, and each counts from 0.
    if (status.ok() && std::ranges::any_of(training->names, is_shared))
      return CheckAgreement(split, classes, place, training->names);
  }
  return absl::OkStatus();
}

void WarnOfMixedSplits(const std::string& pattern, const Names& paths) {
  Names names;
  for (const std::string& path : paths) {
    // The split's word may be in a file's name or in its folder's.
    const std::string plain = PathWithoutSecrets(path);
    names.emplace_back(plain.substr(ParentPath(ParentPath(plain)).size()));
  }
  if (const Names splits = SplitsAmong(names); splits.size() > 1) {
    Warn(
        {Warning::Kind::kGuessed, pattern,
         absl::StrCat("it has files of several splits, such as ", absl::StripPrefix(splits[0], "/"),
                      " and ", absl::StripPrefix(splits[1], "/")),
         "name one split's files with a pattern, as in train-*"});
  }
}

}  // namespace framefeed::internal

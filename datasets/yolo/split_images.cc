#include "framefeed/datasets/yolo/split_images.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/yolo/text_lines.h"
#include "framefeed/io/byte_source.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/location.h"
#include "framefeed/io/media_names.h"
#include "framefeed/io/tar/tar_file.h"

namespace framefeed::internal {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<std::string>;

// So many of a list's lines may lead nowhere before the list counts as wrong.
constexpr int kMostMisses = 32;

// Ultralytics also takes these three. One that cannot be decoded is then a bad sample, and is not
// lost unnoticed.
bool IsSampleName(std::string_view name) {
  constexpr std::string_view kOthers[] = {".dng", ".jp2", ".mpo"};
  return IsImageName(name) || HasExtension(name, kOthers);
}

bool IsListName(std::string_view name) {
  return absl::EndsWithIgnoreCase(WithoutQuery(name), ".txt");
}

// On any system, so also with a drive's letter.
bool IsAbsolute(std::string_view path) {
  return path.starts_with('/') || IsUrl(path) ||
         (path.size() > 2 && absl::ascii_isalpha(path[0]) && path.substr(1, 2) == ":/");
}

// Servers and archives know no "..", so it is resolved here for them.
std::string Join(std::string folder, std::string_view name) {
  if (IsAbsolute(name)) return JoinPath("", name);
  while (true) {
    if (absl::ConsumePrefix(&name, "./")) continue;
    const bool goes_up = name == ".." || name.starts_with("../");
    if (!goes_up || !(IsUrl(folder) || TarPath::Of(folder))) break;
    name.remove_prefix(std::min<size_t>(name.size(), 3));
    folder = FolderOf(folder);
  }
  name = absl::StripSuffix(name, "/");
  return name.empty() || name == "." ? folder : JoinPath(folder, name);
}

std::string NameOfFolder(const std::string& folder) {
  std::error_code ignored;
  const std::string whole = IsUrl(folder)
                                ? std::string(WithoutQuery(folder))
                                : fs::absolute(folder, ignored).lexically_normal().string();
  const std::string_view path = absl::StripSuffix(whole, "/");
  return std::string(path.substr(path.rfind('/') + 1));
}

// One way to read a path: without its first letters, and from a folder.
struct Reading {
  bool AppliesTo(std::string_view written) const { return written.starts_with(dropped); }
  std::string Of(std::string_view written) const {
    return Join(folder, written.substr(dropped.size()));
  }

  std::string folder;
  std::string dropped = {};
};
using Readings = std::vector<Reading>;

class SplitFinder {
 public:
  SplitFinder(const std::string& data, const YoloDataFile& file,
              const std::optional<std::string>& root, const Resources& resources)
      : data_(data),
        file_(file),
        has_root_(root.has_value()),
        home_(root.value_or(FolderOf(data))),
        resources_(resources) {}

  absl::Status Add(const std::string& entry, YoloImages& images) const {
    FF_ASSIGN_OR_RETURN(const Reading reading, Locate(entry));
    const std::string path = reading.Of(entry);
    const size_t before = images.paths.size();
    if (IsListName(entry)) {
      images.are_whole_folders = false;
      FF_RETURN_IF_ERROR(WithContext(AddListed(path, reading.folder, images.paths), path));
    } else {
      FF_ASSIGN_OR_RETURN(const Paths names, ListFiles(path, IsSampleName, resources_));
      for (const std::string& name : names) images.paths.push_back(JoinListed(path, name));
    }
    return images.paths.size() > before ? absl::OkStatus()
                                        : InvalidArgument(path, ": it has no image");
  }

 private:
  absl::StatusOr<bool> Exists(const std::string& path, bool is_file) const {
    // HTTP cannot list a folder, which the attempt to do so then says.
    if (!is_file) return SchemeOf(path).starts_with("http") ? true : IsFolder(path, resources_);
    const absl::Status status = OpenFile(path, resources_).status();
    if (!status.ok() && (!BlamesTheFile(status) || absl::IsPermissionDenied(status))) return status;
    return status.ok();
  }

  // Those that lead somewhere, each to another place.
  absl::StatusOr<Readings> ThoseThatExist(const Readings& readings, std::string_view written,
                                          bool is_file) const {
    Readings found;
    for (const Reading& reading : readings) {
      const std::string path = reading.Of(written);
      const auto leads_there = [&](const Reading& other) {
        std::error_code ignored;
        return other.Of(written) == path || fs::equivalent(other.Of(written), path, ignored);
      };
      if (std::ranges::any_of(found, leads_there)) continue;
      FF_ASSIGN_OR_RETURN(const bool exists, Exists(path, is_file));
      if (exists) found.push_back(reading);
    }
    return found;
  }

  // The folders that the file's `path` may mean. Ultralytics starts a relative one at the working
  // folder or in its `datasets`, and other tools start it at the file.
  Paths StatedRoots() const {
    if (has_root_ || file_.path.empty()) return {home_};
    if (IsUrl(home_)) {
      if (IsAbsolute(file_.path) && !IsUrl(file_.path)) return {};
      return {Join(home_, file_.path)};
    }
    return {Join(home_, file_.path), Join(Join(home_, "datasets"), file_.path),
            Join(".", file_.path), Join("datasets", file_.path)};
  }

  // For a path that was written before the dataset moved to `folder`: its part after that folder's
  // name. With `root`, any end of an absolute path may be meant, and the longest comes first.
  Readings Moved(std::string_view written, const std::string& folder) const {
    const std::string name = absl::StrCat("/", NameOfFolder(folder), "/");
    written = absl::StripSuffix(written, "/");
    Readings readings;
    for (size_t i = 0; i < written.size(); ++i) {
      if (written[i] != '/' || written.substr(i).starts_with("//")) continue;
      const std::string_view start = written.substr(0, i + 1);
      // A last name alone, such as images, may be a folder that holds every split.
      const bool keeps_two_names = written.find('/', i + 1) != written.npos;
      if (absl::StrCat("/", start).ends_with(name) ||
          (has_root_ && IsAbsolute(written) && (keeps_two_names || IsListName(written))))
        readings.push_back({folder, std::string(start)});
    }
    return readings;
  }

  absl::StatusOr<Reading> Locate(const std::string& entry) const {
    // Each round has the readings that are equally likely. Roboflow writes ../train/images for a
    // folder that lies beside the file.
    const Paths roots = StatedRoots();
    std::vector<Readings> rounds(3);
    const bool goes_up = entry.starts_with("../");
    for (const std::string& root : roots) {
      rounds[1].push_back({root});
      if (goes_up) rounds[has_root_ || file_.is_from_roboflow ? 0 : 1].push_back({root, "../"});
    }
    if (goes_up) rounds[2].push_back({home_, "../"});
    if (!goes_up || !file_.is_from_roboflow) rounds[2].push_back({home_});
    for (const Reading& moved : Moved(entry, home_)) rounds.push_back({moved});

    for (const Readings& round : rounds) {
      FF_ASSIGN_OR_RETURN(const Readings found, ThoseThatExist(round, entry, IsListName(entry)));
      if (found.size() > 1) {
        FF_RETURN_IF_ERROR(RefuseToGuess(
            data_,
            absl::StrCat("'", entry, "' may mean ", found[0].Of(entry), " or ", found[1].Of(entry)),
            "set root to the folder that holds the splits"));
      }
      if (found.empty()) continue;
      if (&round == &rounds[2] && NameOfFolder(file_.path) != NameOfFolder(home_)) {
        Warn({Warning::Kind::kGuessed, data_,
              absl::StrCat("its path ", file_.path, " has no ", entry,
                           ", so the one beside this file is taken"),
              "correct or remove path"});
      }
      return found[0];
    }
    return MakeError(
        absl::StatusCode::kNotFound,
        absl::StrCat(data_, ": there is no ", Join(roots.empty() ? home_ : roots[0], entry),
                     "; set root to the folder that holds the splits, or correct '", entry, "'"));
  }

  // Lists that Darknet and CVAT write start their lines with data/, whatever the folder is called.
  Readings ReadingsOfLine(std::string_view line, const std::string& folder,
                          const std::string& root) const {
    Readings readings = {{folder}, {root}};
    if (!IsUrl(folder)) readings.push_back({"."});
    if (line.starts_with("data/")) readings.push_back({root, "data/"});
    for (Reading& moved : Moved(line, root)) readings.push_back(std::move(moved));
    return readings;
  }

  // A reading that fits one line is kept for the lines that start alike, so that a list costs a few
  // requests and not one for each image. A missing image is then a bad sample.
  absl::Status AddListed(const std::string& list, const std::string& root, Paths& paths) const {
    FF_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(list, limits::kListBytes, resources_));
    const std::string folder = FolderOf(list);
    std::optional<Reading> relative;
    std::optional<Reading> absolute;
    Paths missing;
    const auto add = [&](std::string_view written, int64_t) -> absl::Status {
      if (written.starts_with('#')) return absl::OkStatus();
      const std::string line = absl::StrReplaceAll(written, {{"\\", "/"}});
      if (!IsSampleName(line)) return InvalidArgument("'", line, "' is not the path of an image");
      if (line.starts_with("./") || IsUrl(line)) {
        paths.push_back(Join(folder, line));
        return absl::OkStatus();
      }
      std::optional<Reading>& known = IsAbsolute(line) ? absolute : relative;
      if (std::ssize(missing) < kMostMisses && !(known && known->AppliesTo(line))) {
        FF_ASSIGN_OR_RETURN(const Readings found, ThoseThatExist(ReadingsOfLine(line, folder, root),
                                                                 line, /*is_file=*/true));
        if (found.empty()) missing.push_back(line);
        if (!found.empty()) known = found[0];
      }
      paths.push_back(known && known->AppliesTo(line) ? known->Of(line) : Join(folder, line));
      return absl::OkStatus();
    };
    FF_RETURN_IF_ERROR(ForEachLine(bytes, add));
    if (missing.empty() || (std::ssize(missing) < kMostMisses && (relative || absolute)))
      return absl::OkStatus();
    return MakeError(absl::StatusCode::kNotFound,
                     absl::StrCat("its images, such as ", missing[0], ", are not there; set root, ",
                                  "or start each line with ./ for the list's own folder"));
  }

  const std::string& data_;
  const YoloDataFile& file_;
  bool has_root_;
  std::string home_;  // The config's root, or else the data file's folder.
  const Resources& resources_;
};

}  // namespace

std::string FolderOf(std::string_view path) {
  const std::string_view bare = WithoutQuery(path);
  const std::string parent = ParentPath(absl::StripSuffix(bare, "/"));
  return absl::StrCat(parent.empty() ? "." : parent, path.substr(bare.size()));
}

absl::StatusOr<YoloImages> ListYoloImages(const std::string& data, const YoloDataFile& file,
                                          const std::optional<std::string>& root,
                                          const Resources& resources) {
  const SplitFinder finder(data, file, root, resources);
  YoloImages images;
  for (const std::string& entry : file.entries) FF_RETURN_IF_ERROR(finder.Add(entry, images));
  std::ranges::sort(images.paths);
  return images;
}

}  // namespace framefeed::internal

#include "framefeed/tools/command/pack/pack_plan.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "framefeed/core/status.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/location.h"
#include "framefeed/table/listing/media.h"

namespace framefeed::command {

namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

// A download is often kept beside what was unpacked from it, and is as large.
bool IsArchive(std::string_view name) {
  constexpr std::string_view kArchives[] = {".tar", ".tgz", ".gz",  ".bz2", ".xz",
                                            ".zst", ".zip", ".rar", ".7z"};
  return HasExtension(name, kArchives);
}

std::string WithExtension(const std::string& name, const char* extension) {
  return fs::path(name).replace_extension(extension).string();
}

// A name gets the extension .mp4 in place of its own, or after it where two would then be alike.
std::map<std::string, std::string> PackedNamesOfVideos(const Names& names) {
  std::map<std::string, std::string> packed;
  std::map<std::string, int> uses;
  for (const std::string& name : names) {
    if (internal::IsVideoName(name)) ++uses[packed[name] = WithExtension(name, ".mp4")];
  }
  for (auto& [video, name] : packed) {
    if (name == video || uses[name] == 1) continue;
    for (name = video + ".mp4"; uses[name]++ > 0;) name += ".mp4";
  }
  return packed;
}

std::vector<PackPlan::File> FilesOf(const std::string& source, const Names& names) {
  using Kind = PackPlan::Kind;
  std::vector<PackPlan::File> files;
  const auto add = [&](const std::string& from, const std::string& to, Kind kind) {
    files.push_back({JoinListed(source, from), fs::path(to).lexically_normal(), kind});
  };
  const std::map<std::string, std::string> videos = PackedNamesOfVideos(names);
  for (const auto& [video, packed] : videos) add(video, packed, Kind::kVideo);

  std::set<std::string> captions;
  for (const std::string& name : names) {
    if (videos.contains(name) || IsImageName(name)) captions.insert(WithExtension(name, ".txt"));
  }
  for (const std::string& name : names) {
    if (videos.contains(name)) continue;
    add(name, name,
        IsImageName(name) || captions.contains(name) ? Kind::kSampleFile : Kind::kOther);
  }
  // A video that kept its old extension in its name needs its caption under that name too.
  for (const auto& [video, packed] : videos) {
    const std::string caption = WithExtension(video, ".txt");
    const std::string wanted = WithExtension(packed, ".txt");
    if (std::ranges::binary_search(names, caption) && !std::ranges::binary_search(names, wanted))
      add(caption, wanted, Kind::kSampleFile);
  }
  return files;
}

}  // namespace

absl::StatusOr<PackPlan> PackPlan::For(const std::string& source) {
  FF_ASSIGN_OR_RETURN(Names names, ListFiles(source, [](std::string_view) { return true; }));
  // Without its archives such a folder might be empty, and so become a class.
  std::set<fs::path> with_archives;
  for (const std::string& name : names) {
    if (!IsArchive(name)) continue;
    for (fs::path path = name; path.has_parent_path();)
      with_archives.insert(path = path.parent_path());
  }
  std::erase_if(names, IsArchive);
  if (std::ranges::none_of(names, internal::IsVideoName))
    return InvalidArgument(source, ": there is no video in it or its sub-folders");
  PackPlan plan = {.files = FilesOf(source, names), .roots = {""}};
  for (const File& file : plan.files) {
    fs::path folder = fs::path(file.name).parent_path();
    while (!folder.empty() && plan.folders.insert(folder).second) {
      folder = folder.parent_path();
      plan.roots.insert(folder);
    }
  }
  for (const std::string& root : plan.roots) {
    const absl::StatusOr<Names> folders =
        ListFolder(root.empty() ? source : JoinListed(source, root), EntryKind::kFolder);
    // An object store knows a folder whose keys have a "./" in them by no other name.
    if (absl::IsNotFound(folders.status())) continue;
    FF_RETURN_IF_ERROR(folders.status());
    for (const std::string& folder : *folders) {
      if (const fs::path path = fs::path(root) / folder; !with_archives.contains(path))
        plan.folders.insert(path);
    }
  }
  return plan;
}

}  // namespace framefeed::command

#include "framefeed/tools/command/pack/leftovers.h"

#include <unistd.h>

#include <cerrno>
#include <optional>

#include "framefeed/core/status.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/io/list_files.h"
#include "framefeed/table/listing/media.h"
#include "framefeed/tools/command/pack/stamp.h"

namespace framefeed::command {

namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

// Pack makes no links, so what one leads to is another's, even if it is a packed video.
bool PassesALink(const fs::path& folder, const std::string& name) {
  std::error_code error;
  const fs::path real = fs::canonical(folder, error) / name;
  return fs::canonical(real, error) != real;
}

// Nothing unless pack wrote the file.
std::optional<std::string> OriginOfOwn(const Copier& copier, const std::string& name) {
  if (PassesALink(copier.folder(), name)) return std::nullopt;
  // A dataset of images may hold a GIF, which has a video's name.
  if (std::optional<std::string> origin = copier.OriginOfCopy(name)) return origin;
  return internal::IsVideoName(name) ? OriginOfPackedVideo(copier.folder() / name) : std::nullopt;
}

// False if the folder is a link, or if it stays because it holds a file.
bool RemoveIfWithoutFiles(const fs::path& folder) {
  std::error_code error;
  if (!fs::is_directory(fs::symlink_status(folder, error))) return false;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    RemoveIfWithoutFiles(entry->path());
  return rmdir(folder.c_str()) == 0;
}

absl::Status SweepFolders(const fs::path& folder, const PackPlan& plan,
                          std::vector<absl::Status>& differences) {
  for (const std::string& root : plan.roots) {
    FF_ASSIGN_OR_RETURN(const Names names, ListFolder(folder / root, EntryKind::kFolder));
    for (const std::string& name : names) {
      const fs::path path = fs::path(root) / name;
      if (plan.folders.contains(path)) continue;
      if (!PassesALink(folder, path) && RemoveIfWithoutFiles(folder / path)) continue;
      differences.push_back(InvalidArgument(
          (folder / path).string(),
          ": the source has no such folder, which may count as a class; empty it or move it away"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Leftovers> Leftovers::Sweep(const fs::path& folder, const PackPlan& plan,
                                           const Copier& copier,
                                           const std::set<std::string>& current, bool prune) {
  std::set<std::string_view> planned;
  for (const PackPlan::File& file : plan.files) planned.insert(file.name);
  FF_ASSIGN_OR_RETURN(const Names names, ListFiles(folder, [](std::string_view) { return true; }));
  Leftovers leftovers;
  for (const std::string& name : names) {
    if (planned.contains(name)) continue;
    const fs::path path = folder / name;
    const std::optional<std::string> origin = OriginOfOwn(copier, name);
    if (origin && (prune || (!origin->empty() && current.contains(*origin)))) {
      FF_RETURN_IF_ERROR(DeleteFiles(folder, {name}));
      ++leftovers.deleted;
    } else if (origin || internal::IsVideoName(name) || IsImageName(name)) {
      leftovers.differences.push_back(InvalidArgument(
          path.string(), origin ? ": the source no longer has it; --prune deletes it"
                                : ": the source has no such file, and pack did not write it; move "
                                  "it away"));
    }
  }
  FF_RETURN_IF_ERROR(SweepFolders(folder, plan, leftovers.differences));
  return leftovers;
}

absl::StatusOr<Names> UnlistedFiles(const Copier& copier, const std::set<std::string>& listed) {
  FF_ASSIGN_OR_RETURN(Names names, ListFiles(copier.folder(), AnyName));
  std::erase_if(names, [&](const std::string& name) {
    return listed.contains(name) || !OriginOfOwn(copier, name);
  });
  return names;
}

absl::Status DeleteFiles(const fs::path& folder, const Names& names) {
  for (const std::string& name : names) {
    const fs::path path = folder / name;
    if (unlink(path.c_str()) != 0) return internal::ErrorOfCall(errno, path.string());
  }
  return absl::OkStatus();
}

}  // namespace framefeed::command

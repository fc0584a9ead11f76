#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "framefeed/core/resources.h"
#include "framefeed/core/status.h"

namespace framefeed {

inline bool AnyName(std::string_view) { return true; }

// A folder may be on disk, on a server that lists, a tar file, or inside one.
absl::StatusOr<bool> IsFolder(const std::string& path, const Resources& resources = {});

// The files below `root` whose names `wanted` accepts, as sorted relative paths. Links are
// followed, except in circles; names that start with a dot, and litter such as @eaDir and
// __MACOSX, are left out.
absl::StatusOr<std::vector<std::string>> ListFiles(
    const std::string& root, const std::function<bool(std::string_view)>& wanted,
    const Resources& resources = {});

enum class EntryKind { kFile, kFolder };

// The names directly in `folder` that `wanted` accepts, again without hidden ones and litter. They
// are in natural order: numbers go by value, so 2.jpg precedes 10.jpg, and letter case is ignored.
absl::StatusOr<std::vector<std::string>> ListFolder(
    const std::string& folder, EntryKind kind,
    const std::function<bool(std::string_view)>& wanted = AnyName, const Resources& resources = {});

namespace internal {

// A text that sorts as `name` does in natural order.
std::string NaturalKey(std::string_view name);

}  // namespace internal
}  // namespace framefeed

#pragma once

#include <string>
#include <vector>

#include "framefeed/core/resources.h"
#include "framefeed/core/status.h"

// Patterns name several files. They have braces as io/brace_expansion.h describes them, and the
// shell's wildcards: *, ? and [a-z] within a name, and ** for any folders. A file or folder on disk
// that has the very name is taken as it is, and a URL has wildcards only if it has a star.

namespace framefeed::internal {

bool IsPattern(const std::string& path);
bool HasWildcards(const std::string& path);

// The paths that braces name are not looked for, and may still have wildcards.
absl::StatusOr<std::vector<std::string>> ExpandBracesOfPath(const std::string& pattern);

// The files that wildcards match come in natural order, and there must be one. Any other path gives
// itself.
absl::StatusOr<std::vector<std::string>> ExpandWildcards(const std::string& location,
                                                         const Resources& resources = {});

// Expands the braces, and then the wildcards.
absl::StatusOr<std::vector<std::string>> ExpandPattern(const std::string& pattern,
                                                       const Resources& resources = {});

}  // namespace framefeed::internal

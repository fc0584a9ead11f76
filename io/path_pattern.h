#pragma once

#include <string>
#include <vector>

#include "framefeed/core/resources.h"
#include "framefeed/core/status.h"

// Patterns name several files. They have ranges such as {000..127}, and the shell's wildcards: *, ?
// and [a-z] within a name, and ** for any folders. A file or folder on disk that has the very name
// is taken as it is, and a URL has wildcards only if it has a star.

namespace framefeed::internal {

bool IsPattern(const std::string& path);

// The files that wildcards match come in natural order, and there must be one. Those of a range
// are not looked for. Any other path gives itself.
absl::StatusOr<std::vector<std::string>> ExpandPattern(const std::string& pattern,
                                                       const Resources& resources = {});

}  // namespace framefeed::internal

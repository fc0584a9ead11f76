#pragma once

#include <memory>
#include <string>
#include <vector>

#include "framefeed/io/source_interface.h"

namespace framefeed::internal {

// Where the URLs of some prefix lead. Implementations are thread-safe.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  virtual absl::StatusOr<std::shared_ptr<const ByteSource>> Open(
      const std::string& url, const Resources& resources) const = 0;

  // The files below a folder, as relative paths in any order. Unless `recursive`, only those
  // directly in it, and its sub-folders with a slash at the end. Empty if there is no such folder,
  // and kFailedPrecondition if folders cannot be listed.
  virtual absl::StatusOr<std::vector<std::string>> List(const std::string& folder,
                                                        bool recursive) const = 0;
};

// Adds or replaces the one for URLs that start with `prefix`. The longest prefix wins.
bool AddFileSystem(std::string prefix, std::shared_ptr<const FileSystem> file_system);

absl::StatusOr<std::shared_ptr<const FileSystem>> FileSystemFor(const std::string& url);

}  // namespace framefeed::internal

#pragma once

#include <memory>
#include <optional>
#include <string>

#include "framefeed/io/tar/tar_index.h"

namespace framefeed::internal {

// A path that leads into a tar file, as "shards/0.tar/cats/1.jpg" does.
struct TarPath {
  // At the first component that ends in ".tar" and is no folder on disk. `member` may be empty.
  static std::optional<TarPath> Of(const std::string& path);

  std::string archive;
  std::string member;
};

// Scans an archive once for as long as it stays the same, and its index stays in a bounded cache or
// with the resources' known files.
absl::StatusOr<std::shared_ptr<const TarIndex>> IndexOfTar(const ByteSource& archive,
                                                           const Resources& resources);

// Lets one request fetch a member together with its label and caption, if they lie close by.
void AnnounceSample(const ByteSource& archive, const TarIndex& index,
                    const TarIndex::Member& member);

// Read in place. Errors call it `name`.
absl::StatusOr<std::shared_ptr<const ByteSource>> OpenTarMember(
    std::shared_ptr<const ByteSource> archive, const std::string& member, const std::string& name,
    const Resources& resources);

}  // namespace framefeed::internal

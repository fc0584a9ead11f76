#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "framefeed/core/status.h"
#include "framefeed/io/source_interface.h"

// Ways to get a ByteSource.
namespace framefeed {

// `path` names a regular file, a member of a tar file as in "shard.tar/a.mp4", or a URL whose
// source is linked, such as //io:s3. It is never a pattern.
absl::StatusOr<std::shared_ptr<const ByteSource>> OpenFile(const std::string& path,
                                                           const Resources& resources = {});

// `bytes` stay valid as long as `owner` lives.
std::shared_ptr<const ByteSource> MemorySource(std::string name, std::string_view bytes,
                                               std::shared_ptr<const void> owner);
std::shared_ptr<const ByteSource> MemorySource(std::string name, std::string bytes);

// A whole file, refused if longer than `limit` bytes. The resources' cache keeps a remote one.
absl::StatusOr<std::string> ReadFile(const std::string& path, int64_t limit,
                                     const Resources& resources = {});

namespace internal {

// The same for a file that is open.
absl::StatusOr<std::string> ReadWhole(const ByteSource& file, int64_t limit);

}  // namespace internal
}  // namespace framefeed

#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "framefeed/io/file_system.h"
#include "framefeed/io/remote_source.h"
#include "framefeed/tests/support/scratch.h"

namespace framefeed::test {

// Serves the scratch files as store://bucket/NAME, through the caches of remote files, and counts.
class FakeStore final : public internal::FileSystem {
 public:
  static const FakeStore& Get() {
    static const auto store = std::make_shared<FakeStore>();
    [[maybe_unused]] static const bool added = AddFileSystem("store://", store);
    return *store;
  }

  absl::StatusOr<std::shared_ptr<const ByteSource>> Open(
      const std::string& url, const Resources& resources) const override {
    const std::string path = ScratchPath(url.substr(std::size("store://bucket/") - 1));
    return internal::OpenRemote(
        resources, url, url,
        [this, path](const internal::ByteRange& range) -> absl::StatusOr<internal::Fetched> {
          FF_ASSIGN_OR_RETURN(const auto file, OpenFile(path));
          std::string bytes(range.count, '\0');
          FF_ASSIGN_OR_RETURN(const int64_t count,
                              file->ReadAt(range.first, std::as_writable_bytes(std::span(bytes))));
          ++requests;
          bytes_sent += count;
          return internal::Fetched{file->size(), file->version(), bytes.substr(0, count)};
        });
  }

  absl::StatusOr<std::vector<std::string>> List(const std::string&, bool) const override {
    return absl::FailedPreconditionError("it lists nothing");
  }

  mutable std::atomic<int64_t> requests = 0;
  mutable std::atomic<int64_t> bytes_sent = 0;
};

}  // namespace framefeed::test

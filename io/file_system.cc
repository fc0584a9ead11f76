#include "framefeed/io/file_system.h"

#include <atomic>
#include <utility>

#include "framefeed/core/location.h"

namespace framefeed::internal {

namespace {

// A list that only grows needs no lock, which a forked child could find taken.
struct Entry {
  std::string prefix;
  std::shared_ptr<const FileSystem> file_system;
  const Entry* older;
};

std::atomic<const Entry*> newest = nullptr;

}  // namespace

bool AddFileSystem(std::string prefix, std::shared_ptr<const FileSystem> file_system) {
  auto* const entry = new Entry{std::move(prefix), std::move(file_system), newest};
  while (!newest.compare_exchange_weak(entry->older, entry)) {
  }
  return true;
}

absl::StatusOr<std::shared_ptr<const FileSystem>> FileSystemFor(const std::string& url) {
  const std::string scheme = SchemeOf(url);
  const std::string plain = scheme + url.substr(scheme.size());
  const Entry* best = nullptr;
  for (const Entry* entry = newest; entry != nullptr; entry = entry->older) {
    if (plain.starts_with(entry->prefix) && (!best || entry->prefix.size() > best->prefix.size()))
      best = entry;
  }
  if (best != nullptr) return best->file_system;
  return Unavailable(url, ": nothing here reads ", scheme,
                     "://; http, https and s3 need //io:all_sources, and other schemes the Python "
                     "package with fsspec");
}

}  // namespace framefeed::internal

#include "framefeed/io/file_system.h"

#include <utility>

#include "framefeed/core/growing_list.h"
#include "framefeed/core/status.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

namespace {

struct Route {
  std::string prefix;
  std::shared_ptr<const FileSystem> file_system;
};

GrowingList<Route> routes;

}  // namespace

bool AddFileSystem(std::string prefix, std::shared_ptr<const FileSystem> file_system) {
  routes.Add({std::move(prefix), std::move(file_system)});
  return true;
}

absl::StatusOr<std::shared_ptr<const FileSystem>> FileSystemFor(const std::string& url) {
  const std::string scheme = SchemeOf(url);
  const std::string plain = scheme + url.substr(scheme.size());
  const Route* best = nullptr;
  for (auto* entry = routes.newest(); entry != nullptr; entry = entry->older) {
    const Route& route = entry->value;
    if (plain.starts_with(route.prefix) && (!best || route.prefix.size() > best->prefix.size()))
      best = &route;
  }
  if (best != nullptr) return best->file_system;
  return Unavailable(
      url, ": nothing here reads ", scheme,
      "://; http, https, s3 and hf need //io:all_sources, and other schemes the Python "
      "package with fsspec");
}

}  // namespace framefeed::internal

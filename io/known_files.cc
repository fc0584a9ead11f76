#include "framefeed/io/known_files.h"

#include <utility>

#include "framefeed/core/wall_clock.h"

namespace framefeed::internal {
namespace {
thread_local const KnownFiles* current = nullptr;
}  // namespace

KnownFiles::Scope::Scope(const std::shared_ptr<const KnownFiles>& known)
    : outer_(std::exchange(current, known.get())) {}

KnownFiles::Scope::~Scope() { current = outer_; }

std::shared_ptr<const KnownFiles> KnownFiles::New(const std::string& cache_folder) {
  const std::shared_ptr<KnownFiles> known(new KnownFiles);
  known->since_ = NanosecondsNow();
  if (!cache_folder.empty()) known->folder_.emplace(cache_folder);
  return known;
}

std::shared_ptr<const KnownFiles> KnownFiles::Current() {
  return current ? current->shared_from_this() : nullptr;
}

}  // namespace framefeed::internal

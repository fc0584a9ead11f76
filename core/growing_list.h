#pragma once

#include <atomic>
#include <utility>

namespace framefeed::internal {

// A list that only grows, for globals. It is thread-safe without a lock, which a forked child could
// find taken, and it is ready before any static initialiser runs.
template <typename T>
class GrowingList {
 public:
  struct Entry {
    T value;
    const Entry* older;
  };

  void Add(T value) {
    auto* const entry = new Entry{std::move(value), newest_};
    while (!newest_.compare_exchange_weak(entry->older, entry)) {
    }
  }

  // Null while it is empty.
  const Entry* newest() const { return newest_; }

 private:
  std::atomic<const Entry*> newest_ = nullptr;
};

}  // namespace framefeed::internal

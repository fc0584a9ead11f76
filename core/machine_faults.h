#pragma once

#include <cstdint>
#include <new>

#include "framefeed/core/status.h"

// A lack of memory ends a call with that cause. It is no exception, and no verdict on a file.

namespace framefeed::internal {

// It allocates nothing.
absl::Status OutOfMemory();

// For the exception that is being handled.
absl::Status StatusOfException();

// For what a C library allocates.
template <typename T>
T* Allocated(T* object) {
  if (object == nullptr) throw std::bad_alloc();
  return object;
}

// Notices that an allocation has failed on this thread since it was made. Codecs often report that
// as damage, or not at all, but the allocator leaves it in errno.
class ShortageWatch {
 public:
  ShortageWatch() : start_(Poll()) {}

  bool saw_shortage() const { return Poll() != start_; }

  // Call it after a library's function, before errno can change. `reported` is the library's own
  // word.
  static int64_t Poll(bool reported = false);

 private:
  int64_t start_;
};

// Runs work that returns a Status or StatusOr. An exception becomes its error, and so does a lack
// of memory in place of any blame on a file.
template <typename Work>
auto Guarded(const Work& work) -> decltype(work()) try {
  const ShortageWatch watch;
  auto result = work();
  if (result.ok() || !watch.saw_shortage()) return result;
  if constexpr (requires { result.status(); }) {
    if (BlamesTheFile(result.status())) return OutOfMemory();
  } else {
    if (BlamesTheFile(result)) return OutOfMemory();
  }
  return result;
} catch (...) {
  return StatusOfException();
}

// Whether more can be allocated just now than any one frame or packet takes.
bool HasAmpleMemory();

// The same as Guarded for work whose result a shortage may have changed unnoticed, as by a packet
// that went missing. It gets a second try.
//
// glibc also leaves ENOMEM in errno when a thread's heap is full and it serves the call from
// another. That recurs on every try, so a second sign is believed only if memory really is short.
template <typename Work>
auto GuardedAndRepeated(const Work& work) -> decltype(work()) {
  for (const bool is_last : {false, true}) {
    const ShortageWatch watch;
    auto result = Guarded(work);
    if (!result.ok() || !watch.saw_shortage() || (is_last && HasAmpleMemory())) return result;
  }
  return OutOfMemory();
}

}  // namespace framefeed::internal

#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <thread>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "framefeed/core/threads/per_process.h"
#include "framefeed/loader/loader.h"
#include "framefeed/python/native/interpreter.h"

namespace framefeed::python {

// Owns an object with worker threads. Calls are serialised, and both they and its destruction run
// without the GIL, which the workers may need before they can finish.
template <typename T>
class Threaded {
 public:
  explicit Threaded(std::unique_ptr<T> object) : object_(std::move(object)) {}
  ~Threaded() {
    WithoutGil([this] { object_.reset(); });
  }

  template <typename Work>
  auto Use(Work work) {
    // A signal handler runs in the midst of a call, and would wait for that for ever.
    if (user_ == std::this_thread::get_id())
      Check(absl::AbortedError("a signal handler cannot use the iterator that it has interrupted"));
    return Unlocked([&] {
      const auto lock = turn_.Lock();
      user_ = std::this_thread::get_id();
      const absl::Cleanup leave = [this] { user_ = std::thread::id(); };
      return work(*object_);
    });
  }

  // For what is safe beside a running call.
  T& object() const { return *object_; }

 private:
  std::unique_ptr<T> object_;
  PerProcess<bool> turn_;
  std::atomic<std::thread::id> user_;
};

// A loader keeps the workers that have begun its next epoch, and any call that moves it may stop
// them. Only its pipeline and its stats are safe beside such a call.
using PythonLoader = Threaded<Loader>;

// For a method of Loader that cannot fail.
template <typename Method>
auto Ask(PythonLoader& loader, Method method) {
  return loader.Use([&](Loader& used) {
    return absl::StatusOr<decltype(std::invoke(method, used))>(std::invoke(method, used));
  });
}

}  // namespace framefeed::python

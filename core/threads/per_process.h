#pragma once

#include <unistd.h>

#include <atomic>
#include <memory>
#include <mutex>

namespace framefeed {

// A mutex and the T that it guards, made anew in each process. A forked child abandons its copy of
// the parent's, which may be locked or own threads that do not exist there.
template <typename T>
class PerProcess {
 public:
  class Locked {
   public:
    Locked(std::mutex& mutex, T& value) : lock_(mutex), value_(value) {}
    T& operator*() const { return value_; }
    T* operator->() const { return &value_; }

   private:
    std::lock_guard<std::mutex> lock_;
    T& value_;
  };

  PerProcess() = default;
  PerProcess(const PerProcess&) = delete;
  PerProcess& operator=(const PerProcess&) = delete;
  ~PerProcess() {
    if (Slot* slot = slot_.load(); slot->process == getpid()) delete slot;
  }

  Locked Lock() const {
    Slot* slot = slot_.load();
    if (slot->process != getpid()) {
      auto fresh = std::make_unique<Slot>();
      if (slot_.compare_exchange_strong(slot, fresh.get())) slot = fresh.release();
    }
    return Locked(slot->mutex, slot->value);
  }

 private:
  struct Slot {
    const pid_t process = getpid();
    std::mutex mutex;
    T value{};
  };

  mutable std::atomic<Slot*> slot_ = new Slot;
};

}  // namespace framefeed

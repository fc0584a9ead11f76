#include "framefeed/core/shared_cache.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "framefeed/core/lru_cache.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/core/threads/per_process.h"

namespace framefeed::internal {
namespace {

using Result = absl::StatusOr<std::shared_ptr<const void>>;

// A value that some thread is making.
class Making {
 public:
  void End() {
    const std::lock_guard lock(mutex_);
    has_ended_ = true;
    ended_.notify_all();
  }

  absl::Status AwaitEnd() {
    constexpr std::chrono::milliseconds kInterruptPoll(50);
    while (true) {
      std::unique_lock lock(mutex_);
      if (ended_.wait_for(lock, kInterruptPoll, [this] { return has_ended_; }))
        return absl::OkStatus();
      lock.unlock();
      FF_RETURN_IF_ERROR(CheckInterrupt());
    }
  }

  const std::thread::id maker = std::this_thread::get_id();
  Result result = absl::CancelledError();

 private:
  std::mutex mutex_;
  std::condition_variable ended_;
  bool has_ended_ = false;
};

}  // namespace

struct SharedCache::State {
  struct Guarded {
    LruCache<std::string, const void> values;
    std::map<std::string, std::shared_ptr<Making>> in_the_making;
  };
  PerProcess<Guarded> guarded;
};

SharedCache::SharedCache(int64_t budget, int64_t least_bytes)
    : budget_(budget), least_bytes_(least_bytes), state_(std::make_unique<State>()) {}

SharedCache::~SharedCache() = default;

Result SharedCache::GetAny(const std::string& key, const MakeAny& make) const {
  std::shared_ptr<Making> own;
  while (true) {
    std::shared_ptr<Making> other;
    {
      const auto guarded = state_->guarded.Lock();
      if (auto known = guarded->values.Find(key)) return known;
      if (const auto found = guarded->in_the_making.find(key);
          found != guarded->in_the_making.end()) {
        other = found->second;
      } else {
        own = std::make_shared<Making>();
        guarded->in_the_making.emplace(key, own);
        break;
      }
    }
    // A signal handler may ask for what its own thread was making, and must not wait for it.
    if (other->maker == std::this_thread::get_id()) {
      FF_ASSIGN_OR_RETURN(const Made made, make());
      return made.value;
    }
    FF_RETURN_IF_ERROR(other->AwaitEnd());
    // An interrupt or a passing fault was the other thread's own, so this one tries for itself.
    if (other->result.ok() || BlamesTheFile(other->result.status())) return other->result;
  }

  const absl::Cleanup wake_the_others = [&] {
    state_->guarded.Lock()->in_the_making.erase(key);
    own->End();
  };
  const absl::StatusOr<Made> made = make();
  if (!made.ok()) return own->result = made.status();
  const int64_t cost = std::max(made->bytes, least_bytes_);
  if (cost <= budget_) state_->guarded.Lock()->values.Insert(key, made->value, cost, budget_);
  return own->result = made->value;
}

std::shared_ptr<const void> SharedCache::FindAny(const std::string& key) const {
  return state_->guarded.Lock()->values.Find(key);
}

void SharedCache::Forget(const std::string& key, const void* value) const {
  const auto guarded = state_->guarded.Lock();
  if (guarded->values.Find(key).get() == value) guarded->values.Erase(key);
}

}  // namespace framefeed::internal

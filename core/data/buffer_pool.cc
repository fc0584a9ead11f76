#include "framefeed/core/data/buffer_pool.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "framefeed/core/data/huge_pages.h"
#include "framefeed/core/status.h"
#include "framefeed/core/status_marks.h"
#include "framefeed/core/threads/per_process.h"

namespace framefeed {
namespace {

// Below this, malloc recycles as well as the pool would.
constexpr int64_t kSmallestPooled = 64 << 10;

struct Buffer {
  std::shared_ptr<void> memory;
  int64_t bytes;
};

}  // namespace

absl::StatusOr<std::shared_ptr<void>> AllocateBuffer(int64_t bytes) {
  const bool huge = bytes >= kHugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? kHugePage : 64, std::max<int64_t>(bytes, 1)) != 0) {
    return Marked(absl::ResourceExhaustedError(absl::StrCat("out of memory for ", bytes, " bytes")),
                  internal::Mark::kNoMemory);
  }
  PreferHugePages(memory, bytes);
  return std::shared_ptr<void>(memory, std::free);
}

struct BufferPool::FreeList {
  int max_idle = 0;
  PerProcess<std::vector<Buffer>> idle;
};

BufferPool::BufferPool(int max_idle) : free_list_(std::make_shared<FreeList>()) {
  free_list_->max_idle = max_idle;
}

absl::StatusOr<std::shared_ptr<void>> BufferPool::Acquire(int64_t bytes) const {
  if (bytes < kSmallestPooled) return AllocateBuffer(bytes);
  Buffer buffer{nullptr, bytes};
  {
    const auto idle = free_list_->idle.Lock();
    // Giving a buffer back must not allocate.
    idle->reserve(free_list_->max_idle + 1);
    const auto fit = std::find_if(idle->rbegin(), idle->rend(), [&](const Buffer& candidate) {
      return candidate.bytes >= bytes && candidate.bytes / 2 < bytes;
    });
    if (fit != idle->rend()) {
      buffer = std::move(*fit);
      idle->erase(std::next(fit).base());
    }
  }
  if (!buffer.memory) {
    FF_ASSIGN_OR_RETURN(buffer.memory, AllocateBuffer(bytes));
  }
  void* const address = buffer.memory.get();
  return std::shared_ptr<void>(
      address, [buffer = std::move(buffer), pool = std::weak_ptr(free_list_)](void*) mutable {
        const std::shared_ptr<FreeList> free_list = pool.lock();
        if (!free_list) return;
        const auto idle = free_list->idle.Lock();
        idle->push_back(std::move(buffer));
        if (std::ssize(*idle) > free_list->max_idle) idle->erase(idle->begin());
      });
}

}  // namespace framefeed

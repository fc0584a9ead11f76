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

// A pool never holds more than this beyond the most that was in use at once.
constexpr int64_t kSpareBytes = 128 << 20;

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
  struct Buffers {
    Buffer Take(std::vector<Buffer>::iterator place) {
      Buffer buffer = std::move(*place);
      idle.erase(place);
      idle_bytes -= buffer.bytes;
      return buffer;
    }

    std::vector<Buffer> idle;  // The oldest first.
    int64_t idle_bytes = 0;
    int64_t used_bytes = 0;
    int64_t most_used_bytes = 0;
  };

  int max_idle = 0;
  PerProcess<Buffers> buffers;
};

BufferPool::BufferPool(int max_idle) : free_list_(std::make_shared<FreeList>()) {
  free_list_->max_idle = max_idle;
}

absl::StatusOr<std::shared_ptr<void>> BufferPool::Acquire(int64_t bytes) const {
  if (bytes < kSmallestPooled) return AllocateBuffer(bytes);
  Buffer buffer{nullptr, bytes};
  {
    const auto buffers = free_list_->buffers.Lock();
    std::vector<Buffer>& idle = buffers->idle;
    // Giving a buffer back must not allocate.
    idle.reserve(free_list_->max_idle + 1);
    const auto fit = std::find_if(idle.rbegin(), idle.rend(), [&](const Buffer& candidate) {
      return candidate.bytes >= bytes && candidate.bytes / 2 < bytes;
    });
    if (fit != idle.rend()) buffer = buffers->Take(std::next(fit).base());
    const int64_t used = buffers->used_bytes + buffer.bytes;
    while (!idle.empty() &&
           buffers->idle_bytes + used > std::max(buffers->most_used_bytes, used) + kSpareBytes)
      buffers->Take(idle.begin());
  }
  if (!buffer.memory) {
    FF_ASSIGN_OR_RETURN(buffer.memory, AllocateBuffer(bytes));
  }
  {
    const auto buffers = free_list_->buffers.Lock();
    buffers->used_bytes += buffer.bytes;
    buffers->most_used_bytes = std::max(buffers->most_used_bytes, buffers->used_bytes);
  }
  void* const address = buffer.memory.get();
  return std::shared_ptr<void>(
      address, [buffer = std::move(buffer), pool = std::weak_ptr(free_list_)](void*) mutable {
        const std::shared_ptr<FreeList> free_list = pool.lock();
        if (!free_list) return;
        const auto buffers = free_list->buffers.Lock();
        buffers->used_bytes -= buffer.bytes;
        buffers->idle_bytes += buffer.bytes;
        buffers->idle.push_back(std::move(buffer));
        if (std::ssize(buffers->idle) > free_list->max_idle) buffers->Take(buffers->idle.begin());
      });
}

}  // namespace framefeed

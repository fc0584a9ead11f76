#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "framefeed/core/threads/per_process.h"
#include "framefeed/kernels/gpu/driver.h"

namespace framefeed::internal {

// Recycles device or pinned memory, because allocating and freeing either stalls the whole device.
// It holds up to twice the most that was in use at once, so work that repeats allocates nothing,
// however large it is. Thread-safe. It must outlive its buffers.
class GpuPool {
 public:
  // It may always keep `spare_bytes` idle. When an allocation fails, it frees what is idle, calls
  // `on_shortage`, and tries once more.
  GpuPool(
      Driver& driver, Driver::Memory memory, int64_t spare_bytes,
      std::function<void()> on_shortage = [] {})
      : driver_(driver),
        memory_(memory),
        spare_bytes_(spare_bytes),
        on_shortage_(std::move(on_shortage)) {}

  // Whoever queues work on a buffer holds it until that is done, or else calls NoteReader.
  absl::StatusOr<std::shared_ptr<void>> Acquire(int64_t bytes);

  // The buffer will not be used again before `stream` has done all that it was given by the time
  // of the buffer's release. False if the memory is not from a pool.
  static bool NoteReader(const std::shared_ptr<void>& buffer, Stream stream);

  // The same for a stream that may be used only during this call, as DLPack's. The buffer then
  // waits until a call after its release names that stream again. Without one it is never used
  // again, only freed, which waits for the whole device.
  //
  // The default stream becomes a reader too, since a prefetcher takes an array on a stream of its
  // own and cannot say that it is then used on the default one.
  static absl::Status NoteVisitor(const std::shared_ptr<void>& buffer, Stream stream);

  // Frees the oldest until at most `bytes` are idle.
  absl::Status Trim(int64_t bytes);
  // For when a user has finished: forgets the most that was in use, and keeps only `spare_bytes`.
  absl::Status Shrink();

  int64_t idle_bytes() const { return state_.Lock()->idle_bytes; }
  // How often it has asked the driver for memory.
  int64_t allocations() const { return state_.Lock()->allocations; }

 private:
  struct Buffer {
    std::shared_ptr<void> memory;
    int64_t bytes = 0;
    int64_t released_at = 0;
    std::vector<std::shared_ptr<void>> last_reads;  // Events.
    std::set<Stream> visitors;  // Those that have no event yet. They are only compared.
  };
  struct State {
    std::multimap<int64_t, Buffer> idle;  // By size, and then oldest first.
    int64_t idle_bytes = 0;
    int64_t used_bytes = 0;
    int64_t most_used_bytes = 0;
    int64_t releases = 0;
    int64_t allocations = 0;
  };
  struct Lease;

  // The buffer has no memory if none fits.
  Buffer TakeIdle(int64_t bytes);
  Driver::Handle Allocate(int64_t bytes);
  void Release(Buffer buffer, const std::vector<Stream>& readers);
  absl::Status AwaitReads(Buffer& buffer);

  Driver& driver_;
  Driver::Memory memory_;
  int64_t spare_bytes_;
  std::function<void()> on_shortage_;
  PerProcess<State> state_;
};

}  // namespace framefeed::internal

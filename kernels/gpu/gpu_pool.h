#pragma once

#include <list>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "framefeed/core/threads/per_process.h"
#include "framefeed/kernels/gpu/driver.h"

namespace framefeed::internal {

// Recycles device or pinned memory, because allocating and freeing either stalls the whole device.
// Thread-safe. It must outlive its buffers.
class GpuPool {
 public:
  GpuPool(Driver& driver, Driver::Memory memory, int64_t most_idle_bytes)
      : driver_(driver), memory_(memory), most_idle_bytes_(most_idle_bytes) {}

  // Whoever queues work on a buffer holds it until that is done, or else calls NoteReader.
  absl::StatusOr<std::shared_ptr<void>> Acquire(int64_t bytes);

  // The buffer will not be used again before `stream` has done all that it was given by the time
  // of the buffer's release. False if the memory is not from a pool.
  static bool NoteReader(const std::shared_ptr<void>& buffer, Stream stream);

  // The same for a stream that may be used only during this call, as DLPack's. The buffer then
  // waits until a call after its release names that stream again. Without one it is never used
  // again, only freed, which waits for the whole device.
  static absl::Status NoteVisitor(const std::shared_ptr<void>& buffer, Stream stream);

  // Keeps something else that holds such memory, such as a decoder. It counts as idle, and is
  // freed as buffers are. `kind` must not be empty.
  absl::Status Keep(std::string kind, std::shared_ptr<void> object, int64_t bytes);
  // The newest of that kind, or null.
  std::shared_ptr<void> TakeKept(const std::string& kind);

  // Frees the oldest until at most `bytes` are idle.
  absl::Status Trim(int64_t bytes);
  int64_t idle_bytes() const { return free_list_.Lock()->bytes; }

 private:
  struct Buffer {
    std::shared_ptr<void> memory;
    int64_t bytes = 0;
    std::string kind;                               // Empty for plain memory.
    std::vector<std::shared_ptr<void>> last_reads;  // Events.
    std::set<Stream> visitors;  // Those that have no event yet. They are only compared.
  };
  struct FreeList {
    std::list<Buffer> buffers;  // Oldest first.
    int64_t bytes = 0;
  };
  struct Lease;

  void Release(Buffer buffer, const std::vector<Stream>& readers);
  absl::Status AwaitReads(Buffer& buffer);

  Driver& driver_;
  Driver::Memory memory_;
  int64_t most_idle_bytes_;
  PerProcess<FreeList> free_list_;
};

}  // namespace framefeed::internal

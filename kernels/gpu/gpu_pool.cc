#include "framefeed/kernels/gpu/gpu_pool.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "framefeed/core/precondition.h"

namespace framefeed::internal {

namespace {

// Four sizes to each doubling, so that at most a fifth is wasted.
int64_t SizeClassOf(int64_t bytes) {
  const auto step =
      static_cast<int64_t>(std::max<uint64_t>(std::bit_floor<uint64_t>(bytes) / 4, 4096));
  return std::max((bytes + step - 1) / step, int64_t{1}) * step;
}

}  // namespace

struct GpuPool::Lease {
  void operator()(void*) { pool->Release(std::move(buffer), readers); }

  GpuPool* pool;
  Buffer buffer;
  std::vector<Stream> readers;  // Guarded by the free list's lock.
};

absl::StatusOr<std::shared_ptr<void>> GpuPool::Acquire(int64_t bytes) {
  Buffer buffer = {.bytes = SizeClassOf(bytes)};
  {
    // The oldest is the likeliest to have no reader left.
    const auto free_list = free_list_.Lock();
    const auto fits = [&](const Buffer& idle) {
      return idle.kind.empty() && idle.bytes == buffer.bytes && idle.visitors.empty();
    };
    if (const auto fit = std::ranges::find_if(free_list->buffers, fits);
        fit != free_list->buffers.end()) {
      buffer = std::move(*fit);
      free_list->buffers.erase(fit);
      free_list->bytes -= buffer.bytes;
    }
  }
  FF_RETURN_IF_ERROR(AwaitReads(buffer));
  if (!buffer.memory) {
    FF_RETURN_IF_ERROR(Trim(most_idle_bytes_));
    Driver::Handle memory = driver_.Allocate(memory_, buffer.bytes);
    if (!memory.ok()) {
      FF_RETURN_IF_ERROR(Trim(0));
      memory = driver_.Allocate(memory_, buffer.bytes);
    }
    FF_ASSIGN_OR_RETURN(buffer.memory, std::move(memory));
  }
  void* const address = buffer.memory.get();
  return std::shared_ptr<void>(address, Lease{this, std::move(buffer)});
}

bool GpuPool::NoteReader(const std::shared_ptr<void>& buffer, Stream stream) {
  Lease* const lease = std::get_deleter<Lease>(buffer);
  if (lease == nullptr) return false;
  const auto lock = lease->pool->free_list_.Lock();
  if (std::ranges::count(lease->readers, stream) == 0) lease->readers.push_back(stream);
  return true;
}

absl::Status GpuPool::NoteVisitor(const std::shared_ptr<void>& buffer, Stream stream) {
  Lease* const lease = std::get_deleter<Lease>(buffer);
  if (lease == nullptr) return absl::OkStatus();
  const auto free_list = lease->pool->free_list_.Lock();
  lease->buffer.visitors.insert(stream);
  std::shared_ptr<void> event;
  for (Buffer& idle : free_list->buffers) {
    if (!idle.visitors.contains(stream)) continue;
    if (!event) {
      FF_ASSIGN_OR_RETURN(event, lease->pool->driver_.Record(stream));
    }
    idle.last_reads.push_back(event);
    idle.visitors.erase(stream);
  }
  return absl::OkStatus();
}

absl::Status GpuPool::Keep(std::string kind, std::shared_ptr<void> object, int64_t bytes) {
  FF_REQUIRE(!kind.empty());
  Release({.memory = std::move(object), .bytes = bytes, .kind = std::move(kind)}, {});
  return Trim(most_idle_bytes_);
}

std::shared_ptr<void> GpuPool::TakeKept(const std::string& kind) {
  const auto free_list = free_list_.Lock();
  const auto newest = std::ranges::find(free_list->buffers.rbegin(), free_list->buffers.rend(),
                                        kind, &Buffer::kind);
  if (newest == free_list->buffers.rend()) return nullptr;
  std::shared_ptr<void> object = std::move(newest->memory);
  free_list->bytes -= newest->bytes;
  free_list->buffers.erase(std::next(newest).base());
  return object;
}

// It never waits, since the consumer's thread calls it.
void GpuPool::Release(Buffer buffer, const std::vector<Stream>& readers) {
  for (const Stream stream : readers) {
    Driver::Handle event = driver_.Record(stream);
    // Freeing waits for the whole device, so it is safe without the event.
    if (!event.ok()) return;
    buffer.last_reads.push_back(*std::move(event));
  }
  const auto free_list = free_list_.Lock();
  free_list->bytes += buffer.bytes;
  free_list->buffers.push_back(std::move(buffer));
}

absl::Status GpuPool::Trim(int64_t bytes) {
  std::list<Buffer> dropped;
  for (const auto free_list = free_list_.Lock(); free_list->bytes > bytes;) {
    free_list->bytes -= free_list->buffers.front().bytes;
    dropped.splice(dropped.end(), free_list->buffers, free_list->buffers.begin());
  }
  for (Buffer& buffer : dropped) FF_RETURN_IF_ERROR(AwaitReads(buffer));
  return absl::OkStatus();
}

absl::Status GpuPool::AwaitReads(Buffer& buffer) {
  for (const auto& event : std::exchange(buffer.last_reads, {}))
    FF_RETURN_IF_ERROR(driver_.Await(event.get()));
  return absl::OkStatus();
}

}  // namespace framefeed::internal

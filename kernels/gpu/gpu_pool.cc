#include "framefeed/kernels/gpu/gpu_pool.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace framefeed::internal {

namespace {

// Weight tables differ in size from crop to crop, and most then share one class.
constexpr uint64_t kLeastStep = 64 << 10;

// Four sizes to each doubling, so that at most a fifth is wasted.
int64_t SizeClassOf(int64_t bytes) {
  const auto step = static_cast<int64_t>(std::max(std::bit_floor<uint64_t>(bytes) / 4, kLeastStep));
  return std::max((bytes + step - 1) / step, int64_t{1}) * step;
}

}  // namespace

struct GpuPool::Lease {
  void operator()(void*) { pool->Release(std::move(buffer), readers); }

  GpuPool* pool;
  Buffer buffer;
  std::vector<Stream> readers;  // Guarded by the pool's lock.
};

absl::StatusOr<std::shared_ptr<void>> GpuPool::Acquire(int64_t bytes) {
  Buffer buffer = TakeIdle(SizeClassOf(bytes));
  FF_RETURN_IF_ERROR(AwaitReads(buffer));
  if (!buffer.memory) {
    FF_ASSIGN_OR_RETURN(buffer.memory, Allocate(buffer.bytes));
  }
  {
    const auto state = state_.Lock();
    state->used_bytes += buffer.bytes;
    state->most_used_bytes = std::max(state->most_used_bytes, state->used_bytes);
  }
  void* const address = buffer.memory.get();
  return std::shared_ptr<void>(address, Lease{this, std::move(buffer)});
}

// Photos come in all sizes, so a buffer may serve for less than its own. Of equal ones, the oldest
// is the likeliest to have no reader left.
GpuPool::Buffer GpuPool::TakeIdle(int64_t bytes) {
  const auto state = state_.Lock();
  const auto end = state->idle.lower_bound(2 * bytes);
  const auto fit = std::find_if(state->idle.lower_bound(bytes), end,
                                [](const auto& idle) { return idle.second.visitors.empty(); });
  if (fit == end) return {.bytes = bytes};
  state->idle_bytes -= fit->first;
  return std::move(state->idle.extract(fit).mapped());
}

Driver::Handle GpuPool::Allocate(int64_t bytes) {
  int64_t most_idle = 0;
  {
    const auto state = state_.Lock();
    ++state->allocations;
    most_idle = std::max(spare_bytes_, 2 * state->most_used_bytes - state->used_bytes);
  }
  FF_RETURN_IF_ERROR(Trim(most_idle));
  if (Driver::Handle memory = driver_.Allocate(memory_, bytes); memory.ok()) return memory;
  FF_RETURN_IF_ERROR(Trim(0));
  on_shortage_();
  return driver_.Allocate(memory_, bytes);
}

bool GpuPool::NoteReader(const std::shared_ptr<void>& buffer, Stream stream) {
  Lease* const lease = std::get_deleter<Lease>(buffer);
  if (lease == nullptr) return false;
  const auto lock = lease->pool->state_.Lock();
  if (std::ranges::count(lease->readers, stream) == 0) lease->readers.push_back(stream);
  return true;
}

absl::Status GpuPool::NoteVisitor(const std::shared_ptr<void>& buffer, Stream stream) {
  if (!NoteReader(buffer, DefaultStream())) return absl::OkStatus();
  Lease& lease = *std::get_deleter<Lease>(buffer);
  const auto state = lease.pool->state_.Lock();
  lease.buffer.visitors.insert(stream);
  std::shared_ptr<void> event;
  for (auto& [bytes, idle] : state->idle) {
    if (!idle.visitors.contains(stream)) continue;
    if (!event) {
      FF_ASSIGN_OR_RETURN(event, lease.pool->driver_.Record(stream));
    }
    idle.last_reads.push_back(event);
    idle.visitors.erase(stream);
  }
  return absl::OkStatus();
}

// It never waits, since the consumer's thread calls it.
void GpuPool::Release(Buffer buffer, const std::vector<Stream>& readers) {
  bool recorded = true;
  for (const Stream stream : readers) {
    Driver::Handle event = driver_.Record(stream);
    recorded = recorded && event.ok();
    if (event.ok()) buffer.last_reads.push_back(*std::move(event));
  }
  const int64_t bytes = buffer.bytes;
  const auto state = state_.Lock();
  state->used_bytes -= bytes;
  // Freeing waits for the whole device, so it is safe without the event.
  if (!recorded) return;
  state->idle_bytes += bytes;
  buffer.released_at = ++state->releases;
  state->idle.emplace(bytes, std::move(buffer));
}

absl::Status GpuPool::Trim(int64_t bytes) {
  std::vector<Buffer> dropped;
  for (const auto state = state_.Lock(); state->idle_bytes > bytes;) {
    const auto oldest = std::ranges::min_element(
        state->idle, {}, [](const auto& idle) { return idle.second.released_at; });
    state->idle_bytes -= oldest->first;
    dropped.push_back(std::move(state->idle.extract(oldest).mapped()));
  }
  for (Buffer& buffer : dropped) FF_RETURN_IF_ERROR(AwaitReads(buffer));
  return absl::OkStatus();
}

absl::Status GpuPool::Shrink() {
  state_.Lock()->most_used_bytes = 0;
  return Trim(spare_bytes_);
}

absl::Status GpuPool::AwaitReads(Buffer& buffer) {
  for (const auto& event : std::exchange(buffer.last_reads, {}))
    FF_RETURN_IF_ERROR(driver_.Await(event.get()));
  return absl::OkStatus();
}

}  // namespace framefeed::internal

#include "framefeed/loader/padding.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed::internal {

namespace {
Size Covering(Size a, Size b) { return {std::max(a.height, b.height), std::max(a.width, b.width)}; }
}  // namespace

const Picture* StackedPicture(const Value& value) {
  const auto* masks = std::get_if<Masks>(&value);
  return masks && masks->stacked ? &masks->pixels : std::get_if<Picture>(&value);
}

absl::Status PadSample(const Canvases& canvases, Sample& sample) {
  for (auto& [key, value] : sample.fields) {
    auto* const picture = const_cast<Picture*>(StackedPicture(value));
    if (picture == nullptr) continue;
    const Size size = picture->size();
    if (std::holds_alternative<Picture>(value)) {
      sample.fields.try_emplace(key + "_size", SizeTensor(size));
    }
    if (const auto canvas = canvases.find(key); canvas != canvases.end()) {
      FF_RETURN_IF_ERROR(PadPicture(*picture, Covering(size, canvas->second), 0, 0, {}));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Sample> BatchPlan::Take(int64_t slot, const Getter& get) {
  std::unique_lock lock(mutex_);
  while (started_ < std::ssize(samples_)) {
    const int64_t next = started_++;
    lock.unlock();
    samples_[next] = Guarded([&] { return get(next); });
    lock.lock();
    if (++done_ == std::ssize(samples_)) finished_.notify_all();
    if (!samples_[next].ok()) continue;
    for (const auto& [key, value] : samples_[next]->fields) {
      if (const Picture* picture = StackedPicture(value))
        canvases_[key] = Covering(canvases_[key], picture->size());
    }
  }
  const WorkScope unmeasured(Work::kWaiting, nullptr);
  // Only running threads are waited for, so this ends whatever tasks have not started.
  finished_.wait(lock, [&] { return done_ == std::ssize(samples_); });
  return std::move(samples_[slot]);
}

}  // namespace framefeed::internal

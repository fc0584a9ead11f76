#include "framefeed/core/threads/work_meter.h"

#include <chrono>

namespace framefeed::internal {

namespace {

struct Clocked {
  void SwitchTo(Work next_work, WorkMeter* next_meter) {
    if (meter == nullptr && next_meter == nullptr) return;
    const auto now = std::chrono::steady_clock::now();
    if (meter != nullptr) meter->Add(work, std::chrono::nanoseconds(now - since).count());
    *this = {next_meter, next_work, now};
  }

  WorkMeter* meter = nullptr;
  Work work = Work::kDecoding;
  std::chrono::steady_clock::time_point since;
};

thread_local Clocked current;

}  // namespace

WorkScope::WorkScope(Work work) : WorkScope(work, current.meter) {}

WorkScope::WorkScope(Work work, WorkMeter* meter)
    : outer_meter_(current.meter), outer_work_(current.work) {
  current.SwitchTo(work, meter);
}

WorkScope::~WorkScope() { current.SwitchTo(outer_work_, outer_meter_); }

void CountWork(Work work, int64_t amount) {
  if (current.meter != nullptr) current.meter->Add(work, amount);
}

}  // namespace framefeed::internal

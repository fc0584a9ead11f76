#include "framefeed/pipeline/real_rows.h"

#include <algorithm>
#include <span>

#include "framefeed/core/status.h"

namespace framefeed::internal {

namespace {

constexpr char kRealRowKey[] = "is_real_row";

absl::Status RealRowKeyIsTaken() {
  return InvalidArgument("`fill_batches` adds '", kRealRowKey,
                         "', but the samples have that field");
}

}  // namespace

int64_t CountRealRows(const StepPlan& plan, const std::vector<SlotResult>& slots,
                      bool counts_replacements) {
  return std::ranges::count_if(
      std::span(slots).first(plan.real_slots), [&](const SlotResult& slot) {
        return slot.bad.empty() || (counts_replacements && slot.is_replaced);
      });
}

void ForgetBadFillers(const StepPlan& plan, std::vector<SlotResult>& slots) {
  for (int64_t row = 0; row < std::ssize(slots); ++row) {
    std::vector<BadSample>& bad = slots[row].bad;
    const bool keeps_first = row < plan.real_slots && !bad.empty();
    bad.erase(bad.begin() + (keeps_first ? 1 : 0), bad.end());
  }
}

absl::Status MarkRealRows(int64_t count, Batch& batch) {
  if (batch.tensors.contains(kRealRowKey) || batch.lists.contains(kRealRowKey))
    return RealRowKeyIsTaken();
  FF_ASSIGN_OR_RETURN(const Tensor marks, Tensor::Allocate(DType::kBool, {batch.size()}));
  for (int64_t row = 0; row < batch.size(); ++row)
    marks.values<uint8_t>()[row] = row < count ? 1 : 0;
  batch.tensors[kRealRowKey] = marks;
  return absl::OkStatus();
}

absl::Status MarkRealRows(int64_t count, std::vector<Sample>& samples) {
  for (int64_t row = 0; row < std::ssize(samples); ++row) {
    FF_ASSIGN_OR_RETURN(const Tensor mark, Tensor::Allocate(DType::kBool, {}));
    mark.values<uint8_t>()[0] = row < count ? 1 : 0;
    if (!samples[row].fields.try_emplace(kRealRowKey, mark).second) return RealRowKeyIsTaken();
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal

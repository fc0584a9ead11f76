#include "framefeed/loader/producer.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/precondition.h"
#include "framefeed/core/secrets.h"
#include "framefeed/loader/pipeline.h"

namespace framefeed::internal {

namespace {

constexpr int kReplacementsTried = 32;
// Apart from the streams that the pipeline derives.
constexpr uint64_t kReplacementStream = 1 << 16;

}  // namespace

void Producer::Produce(int64_t number) {
  const EpochSetup& setup = share_.setup();
  const WorkScope decoding(Work::kDecoding, setup.meter.get());
  Pending& pending = Find(number / setup.config.batch_size());
  const int64_t size = std::ssize(pending.product.outcomes);
  Fill(pending, number - pending.first);
  if (++pending.done < size) return;
  Complete(pending);
  if (setup.gpu != nullptr && absl::IsDataLoss(pending.product.batch.status())) {
    // nvJPEG does not say which file it rejects. The CPU does, so that on_error applies.
    Begin(pending, size, /*defers_jpegs=*/false);
    for (int64_t slot = 0; slot < size; ++slot) Fill(pending, slot);
    Complete(pending);
  }
  pending.builder.reset();
}

Producer::Product Producer::Take(int64_t batch) {
  const std::lock_guard lock(mutex_);
  // The last sample to be done resets the builder.
  FF_REQUIRE(pending_.contains(batch) && !pending_.at(batch).builder);
  return std::move(pending_.extract(batch).mapped().product);
}

Producer::Pending& Producer::Find(int64_t batch) {
  const int64_t batch_size = share_.setup().config.batch_size();
  const std::lock_guard lock(mutex_);
  const auto found = pending_.try_emplace(batch).first;
  // Whichever sample comes first begins the batch, or the next if memory ran out.
  if (found->second.product.outcomes.empty()) {
    found->second.first = batch * batch_size;
    Begin(found->second, std::min(batch_size, share_.samples() - batch * batch_size),
          /*defers_jpegs=*/true);
  }
  return found->second;
}

void Producer::Begin(Pending& pending, int64_t size, bool defers_jpegs) const {
  const EpochSetup& setup = share_.setup();
  pending.builder.emplace(size, setup.pool, setup.config.pad(),
                          GpuStacker::Options{setup.gpu, setup.float_type, defers_jpegs});
  if (setup.config.pad()) pending.plan.emplace(size);
  pending.product = {std::vector<Outcome>(size), Batch()};
}

void Producer::Fill(Pending& pending, int64_t slot) const {
  const EpochSetup& setup = share_.setup();
  const auto index_of = [&](int64_t any_slot) {
    return share_.IndexOf(order_, pending.first + any_slot);
  };
  const auto get = [&](int64_t any_slot) {
    return setup.dataset->Get(index_of(any_slot), share_.RandomOf(pending.first + any_slot));
  };
  if (PutOrBlame(pending, slot, index_of(slot),
                 pending.plan ? pending.plan->Take(slot, get) : get(slot)) &&
      setup.config.on_error() == LoaderConfig::REPLACE) {
    Replace(pending, slot);
  }
}

void Producer::Replace(Pending& pending, int64_t slot) const {
  const Random random = share_.RandomOf(pending.first + slot);
  Random replacements = random.Derive(kReplacementStream);
  for (int tried = 0; tried < kReplacementsTried; ++tried) {
    const int64_t index = share_.DrawReplacement(order_, replacements);
    if (!PutOrBlame(pending, slot, index, share_.setup().dataset->Get(index, random))) return;
  }
  Outcome& outcome = pending.product.outcomes[slot];
  outcome.fatal = WithContext(outcome.bad[0].cause,
                              absl::StrCat(kReplacementsTried, " replacements were bad too"));
}

bool Producer::PutOrBlame(Pending& pending, int64_t slot, int64_t index,
                          absl::StatusOr<Sample> sample) const {
  const std::string name = WithoutSecrets(share_.setup().dataset->NameOf(index));
  absl::Status status = sample.status();
  if (status.ok() && pending.plan)
    status = WithContext(PadSample(pending.plan->canvases(), *sample), name);
  if (status.ok()) status = pending.builder->Put(slot, name, *std::move(sample));
  if (status.ok()) return false;
  Outcome& outcome = pending.product.outcomes[slot];
  if (share_.setup().config.on_error() == LoaderConfig::FAIL || !CostsOnlyItsSample(status)) {
    outcome.fatal = status;
    return false;
  }
  outcome.bad.push_back({index, name, status});
  return true;
}

void Producer::Complete(Pending& pending) const {
  const LoaderConfig& config = share_.setup().config;
  const std::vector<Outcome>& outcomes = pending.product.outcomes;
  // A rank that lost a whole batch would leave the others waiting for its gradients.
  if (config.on_error() == LoaderConfig::SKIP && config.world_size() > 1 && !config.evaluation() &&
      std::ranges::none_of(outcomes, [](const Outcome& outcome) { return outcome.bad.empty(); })) {
    Replace(pending, 0);
  }
  if (std::ranges::all_of(outcomes, [](const Outcome& outcome) { return outcome.fatal.ok(); }))
    pending.product.batch = pending.builder->Finish();
}

}  // namespace framefeed::internal

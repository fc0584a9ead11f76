#include "framefeed/loader/remote/step_server.h"

#include <algorithm>
#include <chrono>
#include <future>
#include <utility>

#include "framefeed/core/machine_faults.h"
#include "framefeed/loader/fingerprint.h"

namespace framefeed::internal {

absl::StatusOr<std::unique_ptr<StepServer>> StepServer::Open(LoaderConfig config,
                                                             uint64_t fingerprint) try {
  FF_ASSIGN_OR_RETURN(auto spec, Resolve(std::move(config)));
  if (Fingerprint(*spec) != fingerprint) {
    return InvalidArgument(
        "the dataset has other rows, classes or weights here than where the loader was made (",
        spec->table().size(),
        " rows here); every machine must find the same files by the same paths");
  }
  return std::make_unique<StepServer>(std::move(spec));
} catch (...) {
  return StatusOfException();
}

StepServer::StepServer(std::shared_ptr<const Spec> spec)
    : spec_(std::move(spec)), pipeline_(std::make_shared<Pipeline>(spec_)) {}

absl::StatusOr<StepServer::Located> StepServer::Locate(const StepAddress::Origin& origin) {
  const std::lock_guard lock(mutex_);
  if (const auto known = std::ranges::find(located_, origin, &Located::origin);
      known != located_.end())
    return *known;
  FF_ASSIGN_OR_RETURN(const auto of_rank, ForRank(*spec_, origin.rank, origin.world_size));
  FF_ASSIGN_OR_RETURN(auto spec, ForProcess(*of_rank, {.keeps_step = origin.keeps_step}));
  const Schedule schedule(std::move(spec));
  const auto of_epoch = std::ranges::find(
      located_, origin.state.epoch, [](const Located& other) { return other.position.epoch(); });
  FF_ASSIGN_OR_RETURN(
      Position position,
      schedule.Locate(origin.state, of_epoch == located_.end() ? nullptr : &of_epoch->position));
  located_.push_front({origin, schedule, std::move(position)});
  // A rank that prefetches is in two epochs at once.
  while (std::ssize(located_) > int64_t{2} * origin.world_size) located_.pop_back();
  return located_.front();
}

absl::StatusOr<StepResult> StepServer::Make(const StepAddress& address, StepThreads& threads,
                                            std::shared_ptr<WorkMeter> meter) try {
  FF_ASSIGN_OR_RETURN(const Located origin, Locate(address.origin));
  if (address.batches_after < 0 || address.batches_after >= origin.position.batches_left())
    return OutOfRange("the epoch has no batch ", address.batches_after);
  const Position position = Schedule::After(origin.position, address.batches_after);
  const auto promise = std::make_shared<std::promise<StepResult>>();
  std::future<StepResult> made = promise->get_future();
  // Other workers make the steps that follow, so only this one's bytes are asked for early.
  auto early_requests =
      std::make_shared<EarlyRequests>(pipeline_, origin.schedule, position, position.step());
  const int64_t number = threads.Add(
      {pipeline_, origin.schedule, position, std::move(meter), std::move(early_requests),
       [promise](StepResult result) { promise->set_value(std::move(result)); }});
  threads.workers().Allow(number + 1);
  // Await would also wait for the earlier steps, which may be another rank's slow ones.
  while (made.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
    if (threads.workers().HasFailed()) FF_RETURN_IF_ERROR(threads.workers().Await(number + 1));
  }
  return made.get();
} catch (...) {
  return StatusOfException();
}

}  // namespace framefeed::internal

#include "framefeed/sampling/group_sampler.h"

#include <numeric>

#include "framefeed/core/precondition.h"

namespace framefeed {

namespace {
int64_t RoundUp(int64_t count, int64_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}
}  // namespace

GroupSampler::GroupSampler(std::span<const uint8_t> groups, int batch_size, int replicas)
    : members_(256), batch_size_(batch_size), multiple_(batch_size_ * replicas) {
  FF_REQUIRE(batch_size > 0 && replicas > 0);
  for (int64_t i = 0; i < std::ssize(groups); ++i) members_[groups[i]].push_back(i);
  for (const std::vector<int64_t>& members : members_)
    size_ += RoundUp(std::ssize(members), multiple_);
}

std::vector<int64_t> GroupSampler::Order(Random random) const {
  std::vector<int64_t> grouped;
  for (std::vector<int64_t> members : members_) {
    random.Shuffle(std::span(members));
    for (int64_t i = 0; i < RoundUp(std::ssize(members), multiple_); ++i)
      grouped.push_back(members[i % std::ssize(members)]);
  }
  std::vector<int64_t> batches(size_ / batch_size_);
  std::iota(batches.begin(), batches.end(), 0);
  random.Shuffle(std::span(batches));
  std::vector<int64_t> order;
  for (const int64_t batch : batches) {
    order.insert(order.end(), grouped.begin() + batch * batch_size_,
                 grouped.begin() + (batch + 1) * batch_size_);
  }
  return order;
}

std::vector<int64_t> DistributedGroupSampler::Order(Random random, int rank) const {
  FF_REQUIRE(rank >= 0 && rank < replicas_);
  const std::vector<int64_t> all = all_.Order(random);
  return {all.begin() + rank * size(), all.begin() + (rank + 1) * size()};
}

}  // namespace framefeed

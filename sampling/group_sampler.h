#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "framefeed/core/random.h"

namespace framefeed {

// 1 for a picture that is wider than high, and otherwise 0.
inline uint8_t AspectGroup(int height, int width) { return width > height ? 1 : 0; }

// Orders samples at random so that no batch mixes groups. Each group is filled up to whole batches
// for every replica by repeating its samples in turn.
class GroupSampler {
 public:
  // `groups` has each sample's group. Both numbers must be positive.
  GroupSampler(std::span<const uint8_t> groups, int batch_size, int replicas = 1);

  // The length of an order.
  int64_t size() const { return size_; }
  std::vector<int64_t> Order(Random random) const;

 private:
  std::vector<std::vector<int64_t>> members_;
  int64_t batch_size_;
  int64_t multiple_;
  int64_t size_ = 0;
};

// One replica's part of an order that all replicas compute alike from the same `random`.
class DistributedGroupSampler {
 public:
  DistributedGroupSampler(std::span<const uint8_t> groups, int batch_size, int replicas)
      : all_(groups, batch_size, replicas), replicas_(replicas) {}

  int64_t size() const { return all_.size() / replicas_; }
  // Requires a rank from 0 to below the number of replicas.
  std::vector<int64_t> Order(Random random, int rank) const;

 private:
  GroupSampler all_;
  int replicas_;
};

}  // namespace framefeed

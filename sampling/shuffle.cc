#include <memory>
#include <numeric>

#include "framefeed/core/config/registry.h"
#include "framefeed/sampling/order.h"
#include "framefeed/sampling/shuffle.pb.h"

namespace framefeed {

namespace {

class Shuffled final : public Arranger {
 public:
  explicit Shuffled(int64_t size) : size_(size) {}

  Arrangement Arrange(Random random, int) const override {
    Arrangement epoch = {.size = size_, .visits_all = true};
    epoch.indices.resize(size_);
    std::iota(epoch.indices.begin(), epoch.indices.end(), 0);
    random.Shuffle(std::span(epoch.indices));
    return epoch;
  }

 private:
  int64_t size_;
};

class Shuffle final : public Order {
 public:
  explicit Shuffle(const ShuffleOptions&) {}

  Bound Bind(const std::shared_ptr<const Table>& table, const OrderSettings&) const override {
    return std::make_shared<Shuffled>(table->size());
  }
};

class Unshuffled final : public Arranger {
 public:
  Unshuffled(int64_t size, int64_t runs_of_rank) : size_(size), runs_of_rank_(runs_of_rank) {}

  Arrangement Arrange(Random, int ranks) const override {
    return {.size = size_, .runs = runs_of_rank_ * ranks, .visits_all = true};
  }

 private:
  int64_t size_;
  int64_t runs_of_rank_;
};

class Sequential final : public Order {
 public:
  explicit Sequential(const SequentialOptions& options) : options_(options) {}

  Bound Bind(const std::shared_ptr<const Table>& table, const OrderSettings&) const override {
    const int by_default = table->wants_runs() ? 1 : 0;
    return std::make_shared<Unshuffled>(table->size(),
                                        options_.has_runs() ? options_.runs() : by_default);
  }

 private:
  SequentialOptions options_;
};

FRAMEFEED_REGISTER(Order, "Shuffle", Shuffle, ShuffleOptions);
FRAMEFEED_REGISTER(Order, "Sequential", Sequential, SequentialOptions);

}  // namespace

}  // namespace framefeed

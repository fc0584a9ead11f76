#include <memory>
#include <numeric>
#include <type_traits>

#include "framefeed/core/config/registry.h"
#include "framefeed/sampling/order.h"
#include "framefeed/sampling/shuffle.pb.h"

namespace framefeed {

namespace {

class EachOnce final : public Arranger {
 public:
  EachOnce(int64_t size, bool shuffles) : size_(size), shuffles_(shuffles) {}

  Arrangement Arrange(Random random, int) const override {
    Arrangement epoch = {.size = size_, .visits_all = true};
    if (!shuffles_) return epoch;
    epoch.indices.resize(size_);
    std::iota(epoch.indices.begin(), epoch.indices.end(), 0);
    random.Shuffle(std::span(epoch.indices));
    return epoch;
  }

 private:
  int64_t size_;
  bool shuffles_;
};

class EachOnceOrder final : public Order {
 public:
  template <typename Options>
  explicit EachOnceOrder(const Options&) : shuffles_(std::is_same_v<Options, ShuffleOptions>) {}

  Bound Bind(const std::shared_ptr<const Table>& table, const OrderSettings&) const override {
    return std::make_shared<EachOnce>(table->size(), shuffles_);
  }

 private:
  bool shuffles_;
};

FRAMEFEED_REGISTER(Order, "Shuffle", EachOnceOrder, ShuffleOptions);
FRAMEFEED_REGISTER(Order, "Sequential", EachOnceOrder, SequentialOptions);

}  // namespace

}  // namespace framefeed

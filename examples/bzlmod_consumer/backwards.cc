// An order. Ranks, resuming and the replacement of bad samples work on it as on any other.

#include <memory>

#include "backwards.pb.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/sampling/order.h"

namespace example {

class LastToFirst : public framefeed::Arranger {
 public:
  explicit LastToFirst(int64_t size) : size_(size) {}

  framefeed::Arrangement Arrange(framefeed::Random, int /*ranks*/) const override {
    framefeed::Arrangement epoch = {.size = size_, .visits_all = true};
    for (int64_t index = size_ - 1; index >= 0; --index) epoch.indices.push_back(index);
    return epoch;
  }

 private:
  int64_t size_;
};

class Backwards : public framefeed::Order {
 public:
  explicit Backwards(const BackwardsOptions&) {}

  Bound Bind(const std::shared_ptr<const framefeed::Table>& table,
             const framefeed::OrderSettings&) const override {
    return std::make_shared<LastToFirst>(table->size());
  }
};

FRAMEFEED_REGISTER(framefeed::Order, "Backwards", Backwards, BackwardsOptions);

}  // namespace example

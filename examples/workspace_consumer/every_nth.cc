// An order that leaves samples out, and so must refuse to evaluate.

#include <memory>

#include "every_nth.pb.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/sampling/order.h"

namespace example {

class EvenSteps : public framefeed::Arranger {
 public:
  EvenSteps(int64_t rows, int step) : rows_(rows), step_(step) {}

  framefeed::Arrangement Arrange(framefeed::Random, int /*ranks*/) const override {
    framefeed::Arrangement epoch;
    for (int64_t index = 0; index < rows_; index += step_) epoch.indices.push_back(index);
    epoch.size = std::ssize(epoch.indices);
    return epoch;
  }

 private:
  int64_t rows_;
  int step_;
};

class EveryNth : public framefeed::Order {
 public:
  explicit EveryNth(const EveryNthOptions& options) : step_(options.step()) {}

  Bound Bind(const std::shared_ptr<const framefeed::Table>& table,
             const framefeed::OrderSettings& settings) const override {
    if (settings.evaluation) return framefeed::InvalidArgument("evaluation needs every sample");
    return std::make_shared<EvenSteps>(table->size(), step_);
  }

 private:
  int step_;
};

FRAMEFEED_REGISTER(framefeed::Order, "EveryNth", EveryNth, EveryNthOptions);

}  // namespace example

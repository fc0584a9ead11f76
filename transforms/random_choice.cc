#include <memory>
#include <numeric>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/random_choice.pb.h"
#include "framefeed/transforms/transform.h"

namespace framefeed {

namespace {

class RandomChoice final : public Transform {
 public:
  static Registry<Transform>::Result Create(const RandomChoiceOptions& options,
                                            const Resources& resources) {
    const int count = options.transforms_size();
    if (!options.weights().empty() && options.weights_size() != count)
      return InvalidArgument("there are ", options.weights_size(), " weights for ", count,
                             " transforms");
    auto choice = std::make_shared<RandomChoice>();
    for (int i = 0; i < count; ++i) {
      FF_ASSIGN_OR_RETURN(auto transform,
                          Registry<Transform>::Create(options.transforms(i), resources));
      const double weight = options.weights().empty() ? 1 : options.weights(i);
      if (weight == 0) continue;
      choice->transforms_.push_back(std::move(transform));
      choice->weights_.push_back(weight);
    }
    if (choice->weights_.empty()) return InvalidArgument("every weight is 0");
    if (options.count() > std::ssize(choice->weights_)) {
      return InvalidArgument("count is ", options.count(), ", but only ", choice->weights_.size(),
                             " transforms can be drawn");
    }
    choice->draws_ = options.count();
    return choice;
  }

  absl::Status Apply(Sample& sample, Random random) const override {
    std::vector<double> undrawn = weights_;
    for (int draw = 0; draw < draws_; ++draw) undrawn[DrawFrom(undrawn, random)] = 0;
    for (size_t i = 0, applied = 0; i < undrawn.size(); ++i) {
      if (undrawn[i] == 0)
        FF_RETURN_IF_ERROR(transforms_[i]->Apply(sample, random.Derive(applied++)));
    }
    return absl::OkStatus();
  }

 private:
  // Requires a weight above 0, and gives the number of such a one.
  static size_t DrawFrom(const std::vector<double>& weights, Random& random) {
    const double draw = random.Real(0, std::accumulate(weights.begin(), weights.end(), 0.0));
    double weight_so_far = 0;
    for (size_t i = 0;; ++i) {
      weight_so_far += weights[i];
      if (weights[i] > 0 && weight_so_far >= draw) return i;
    }
  }

  std::vector<std::shared_ptr<const Transform>> transforms_;
  std::vector<double> weights_;
  int draws_ = 1;
};

FRAMEFEED_REGISTER(Transform, "RandomChoice", RandomChoice, RandomChoiceOptions);

}  // namespace

}  // namespace framefeed

#include <algorithm>
#include <memory>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/random_choice.pb.h"
#include "framefeed/transforms/transform.h"

namespace framefeed {

namespace {

class RandomChoice final : public Transform {
 public:
  static Registry<Transform>::Result Create(const RandomChoiceOptions& options) {
    const int count = options.transforms_size();
    if (!options.weights().empty() && options.weights_size() != count)
      return InvalidArgument("there are ", options.weights_size(), " weights for ", count,
                             " transforms");
    auto choice = std::make_shared<RandomChoice>();
    double total = 0;
    for (int i = 0; i < count; ++i) {
      FF_ASSIGN_OR_RETURN(auto transform, Registry<Transform>::Create(options.transforms(i)));
      const double weight = options.weights().empty() ? 1 : options.weights(i);
      if (weight > 0) choice->choices_.push_back({std::move(transform), total += weight});
    }
    if (choice->choices_.empty()) return InvalidArgument("every weight is 0");
    return choice;
  }

  absl::Status Apply(Sample& sample, Random random) const override {
    const double draw = random.Real(0, choices_.back().weight_so_far);
    const auto chosen = std::ranges::lower_bound(choices_, draw, {}, &Choice::weight_so_far);
    return chosen->transform->Apply(sample, random.Derive(0));
  }

 private:
  struct Choice {
    std::shared_ptr<const Transform> transform;
    double weight_so_far;  // Its own and those before it.
  };

  std::vector<Choice> choices_;
};

FRAMEFEED_REGISTER(Transform, "RandomChoice", RandomChoice, RandomChoiceOptions);

}  // namespace

}  // namespace framefeed

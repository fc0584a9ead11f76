#include <memory>
#include <utility>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/sequence.h"
#include "framefeed/transforms/random_apply.pb.h"

namespace framefeed {

namespace {

class RandomApply final : public Transform {
 public:
  static Registry<Transform>::Result Create(const RandomApplyOptions& options,
                                            const Resources& resources) {
    FF_ASSIGN_OR_RETURN(auto steps, internal::SequenceOf(options.transforms(), resources));
    return std::make_shared<RandomApply>(std::move(steps), options.p());
  }

  RandomApply(std::shared_ptr<const Transform> steps, double probability)
      : steps_(std::move(steps)), probability_(probability) {}

  absl::Status Apply(Sample& sample, Random random) const override {
    return random.Real() < probability_ ? steps_->Apply(sample, random.Derive(0))
                                        : absl::OkStatus();
  }

 private:
  std::shared_ptr<const Transform> steps_;
  double probability_;
};

FRAMEFEED_REGISTER(Transform, "RandomApply", RandomApply, RandomApplyOptions);

}  // namespace

}  // namespace framefeed

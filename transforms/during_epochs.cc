#include <memory>
#include <utility>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/sequence.h"
#include "framefeed/transforms/during_epochs.pb.h"

namespace framefeed {
namespace {

class DuringEpochs final : public Transform {
 public:
  static Registry<Transform>::Result Create(const DuringEpochsOptions& options,
                                            const Resources& resources) {
    FF_ASSIGN_OR_RETURN(auto steps, internal::SequenceOf(options.transforms(), resources));
    return std::make_shared<DuringEpochs>(std::move(steps), options.epochs());
  }

  DuringEpochs(std::shared_ptr<const Transform> steps, std::span<const int32_t> epochs)
      : steps_(std::move(steps)), epochs_(epochs.begin(), epochs.end()) {}

  absl::Status Apply(Sample& sample, Random random) const override {
    return sample.context.IsDuring(epochs_) ? steps_->Apply(sample, random) : absl::OkStatus();
  }

 private:
  std::shared_ptr<const Transform> steps_;
  std::vector<int32_t> epochs_;
};

FRAMEFEED_REGISTER(Transform, "DuringEpochs", DuringEpochs, DuringEpochsOptions);

}  // namespace
}  // namespace framefeed

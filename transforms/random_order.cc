#include <memory>
#include <numeric>
#include <span>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/random_order.pb.h"
#include "framefeed/transforms/transform.h"

namespace framefeed {
namespace {

class RandomOrder final : public Transform {
 public:
  static Registry<Transform>::Result Create(const RandomOrderOptions& options,
                                            const Resources& resources) {
    auto result = std::make_shared<RandomOrder>();
    for (const google::protobuf::Any& any : options.transforms()) {
      FF_ASSIGN_OR_RETURN(auto transform, Registry<Transform>::Create(any, resources));
      result->transforms_.push_back(std::move(transform));
    }
    return result;
  }

  absl::Status Apply(Sample& sample, Random random) const override {
    std::vector<size_t> order(transforms_.size());
    std::iota(order.begin(), order.end(), 0);
    random.Shuffle(std::span(order));
    for (const size_t i : order)
      FF_RETURN_IF_ERROR(transforms_[i]->Apply(sample, random.Derive(i)));
    return absl::OkStatus();
  }

 private:
  std::vector<std::shared_ptr<const Transform>> transforms_;
};

FRAMEFEED_REGISTER(Transform, "RandomOrder", RandomOrder, RandomOrderOptions);

}  // namespace
}  // namespace framefeed

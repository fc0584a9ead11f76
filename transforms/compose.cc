#include <memory>
#include <string>
#include <vector>

#include "framefeed/core/config/component_table.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/view_count.h"
#include "framefeed/transforms/compose.pb.h"
#include "framefeed/transforms/transform.h"

namespace framefeed {
namespace {

class Compose final : public Transform {
 public:
  static Registry<Transform>::Result Create(const ComposeOptions& options,
                                            const Resources& resources) {
    FF_RETURN_IF_ERROR(internal::CheckViewCount(options));
    auto compose = std::make_shared<Compose>();
    for (const google::protobuf::Any& any : options.transforms()) {
      FF_ASSIGN_OR_RETURN(const internal::Component component, internal::Unpack(kKind, any));
      FF_ASSIGN_OR_RETURN(auto transform, Registry<Transform>::Create(any, resources));
      // A function that a Python config holds has no name that its user would know.
      const std::string& name = component.registration.name;
      compose->steps_.push_back(
          {name == "_Function" ? "a Python step" : name, std::move(transform)});
    }
    return compose;
  }

  static Registry<Transform>::Result Create(const IdentityOptions&) {
    return std::make_shared<Compose>();
  }

  absl::Status Apply(Sample& sample, Random random) const override {
    for (size_t i = 0; i < steps_.size(); ++i) {
      FF_RETURN_IF_ERROR(
          WithContext(steps_[i].transform->Apply(sample, random.Derive(i)), steps_[i].name));
    }
    return absl::OkStatus();
  }

 private:
  struct Step {
    std::string name;
    std::shared_ptr<const Transform> transform;
  };

  std::vector<Step> steps_;
};

FRAMEFEED_REGISTER(Transform, "Compose", Compose, ComposeOptions);
FRAMEFEED_REGISTER(Transform, "Identity", Compose, IdentityOptions);

}  // namespace
}  // namespace framefeed

#include <type_traits>

#include "framefeed/transforms/base/missing_key.h"
#include "framefeed/transforms/scepter/host_types.pb.h"
#include "framefeed/transforms/scepter/registration.h"
#include "framefeed/transforms/transform.h"

namespace framefeed {
namespace {

// What is left, without Python, of the transforms that change a value's Python type.
class HostTypes final : public Transform {
 public:
  template <typename Options>
  static Registry<Transform>::Result Create(const Options& options) {
    auto made = std::make_shared<HostTypes>();
    if constexpr (std::is_same_v<Options, ToNumpyOptions>) {
      made->inputs_.assign(options.input_key().begin(), options.input_key().end());
      made->outputs_.assign(options.output_key().begin(), options.output_key().end());
    } else {
      made->inputs_.assign(options.keys().begin(), options.keys().end());
      made->outputs_ = made->inputs_;
    }
    if (made->inputs_.size() != made->outputs_.size()) {
      return InvalidArgument("there are ", made->inputs_.size(), " input keys for ",
                             made->outputs_.size(), " output keys");
    }
    made->wraps_numbers_ = std::is_same_v<Options, ToTensorOptions>;
    return made;
  }

  absl::Status Apply(Sample& sample, Random) const override {
    std::vector<Value> values;
    for (const std::string& key : inputs_) {
      if (!sample.fields.contains(key)) return internal::MissingKey("the sample", key);
      Value& value = values.emplace_back(sample.fields[key]);
      if (!wraps_numbers_) continue;
      if (const auto* whole = std::get_if<int64_t>(&value))
        value = Tensor::Of(std::vector{*whole}, {1});
      if (const auto* real = std::get_if<double>(&value))
        value = Tensor::Of(std::vector{static_cast<float>(*real)}, {1});
      if (std::holds_alternative<std::string>(value))
        return InvalidArgument("'", key, "' is text, not numbers");
    }
    for (size_t i = 0; i < values.size(); ++i) sample.fields[outputs_[i]] = std::move(values[i]);
    return absl::OkStatus();
  }

 private:
  std::vector<std::string> inputs_;
  std::vector<std::string> outputs_;
  bool wraps_numbers_ = false;
};

FF_REGISTER_FOR_SCEPTER("ToTensor", HostTypes, ToTensorOptions);
FF_REGISTER_FOR_SCEPTER("ToNumpy", HostTypes, ToNumpyOptions, "{input_key: img, output_key: img}");
FF_REGISTER_FOR_SCEPTER("TensorToGPU", HostTypes, TensorToGPUOptions);

}  // namespace
}  // namespace framefeed

#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/transforms/transform.h"

namespace framefeed {

// A transform that treats each of the pictures that its `input_key` and `output_key` options name,
// or every picture if they name none. Each picture sees the same random draws.
class PictureTransform : public Transform {
 public:
  absl::Status Apply(Sample& sample, Random random) const final;

 protected:
  template <typename Options>
  explicit PictureTransform(const Options& options)
      : inputs_(options.input_key().begin(), options.input_key().end()),
        outputs_(options.output_key().begin(), options.output_key().end()) {}

  // `picture` is the sample's field `key`.
  virtual absl::Status Edit(Sample& sample, const std::string& key, Picture& picture,
                            Random random) const = 0;

 private:
  absl::StatusOr<std::vector<std::string>> Select(Sample& sample) const;

  std::vector<std::string> inputs_;
  std::vector<std::string> outputs_;
};

namespace internal {

// The picture that an `input_key` option names or, if that is empty, the sample's only one.
absl::StatusOr<std::string> OnePictureKey(const Sample& sample, const std::string& input_key);

}  // namespace internal
}  // namespace framefeed

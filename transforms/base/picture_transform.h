#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/transforms/transform.h"

namespace framefeed {

// The pictures that a transform's `input_key` and `output_key` options name, or every picture if
// they name none.
class PictureKeys {
 public:
  template <typename Options>
  explicit PictureKeys(const Options& options)
      : inputs_(options.input_key().begin(), options.input_key().end()),
        outputs_(options.output_key().begin(), options.output_key().end()) {}

  // Puts each input under its output key, as a picture, and returns those keys. A list of
  // pictures stays a list and None stays None, and a sample without pictures may give no keys.
  absl::StatusOr<std::vector<std::string>> Select(Sample& sample) const;

 private:
  std::vector<std::string> inputs_;
  std::vector<std::string> outputs_;
};

// A transform that treats each of its pictures with the same random draws. It fails if they would
// come out showing different parts of the scene. Each item of a list is treated as if it were the
// sample's only picture, and a sample without pictures is passed over.
class PictureTransform : public Transform {
 public:
  absl::Status Apply(Sample& sample, Random random) const final;

 protected:
  template <typename Options>
  explicit PictureTransform(const Options& options) : keys_(options) {}

  // `picture` is the sample's field `key`.
  virtual absl::Status Edit(Sample& sample, const std::string& key, Picture& picture,
                            Random random) const = 0;

 private:
  PictureKeys keys_;
};

namespace internal {

// The picture that an `input_key` option names or, if that is empty, the sample's only one.
// It is for ForEachScene: it may be a list, and names no picture if the step is to pass over.
absl::StatusOr<std::string> OnePictureKey(const Sample& sample, const std::string& input_key);

}  // namespace internal
}  // namespace framefeed

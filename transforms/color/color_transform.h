#pragma once

#include <string>

#include "framefeed/core/status.h"
#include "framefeed/render/stage.h"
#include "framefeed/transforms/base/picture_transform.h"
#include "framefeed/transforms/base/warping.h"
#include "framefeed/transforms/color/operations.h"

namespace framefeed {

// A transform that applies the operations which `kDraw` chooses to every frame of uint8 pictures.
// operations.h has them. Its options need `input_key` and `output_key`.
template <typename Options, FrameOperations (*kDraw)(const Options&, Random&)>
class ColorTransform : public PictureTransform {
 public:
  explicit ColorTransform(const Options& options) : PictureTransform(options), options_(options) {}

 private:
  absl::Status Edit(Sample&, const std::string&, Picture& picture, Random random) const final {
    FF_RETURN_IF_ERROR(internal::CheckIsInLevels(picture));
    internal::Operate(picture, kDraw(options_, random));
    return absl::OkStatus();
  }

  Options options_;
};

}  // namespace framefeed

// Scepter's names for general transforms that work on the key `video`.

#include <string>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/center_crop.pb.h"
#include "framefeed/transforms/normalize.pb.h"
#include "framefeed/transforms/random_horizontal_flip.pb.h"
#include "framefeed/transforms/random_resized_crop.pb.h"
#include "framefeed/transforms/resize.pb.h"
#include "framefeed/transforms/transform.h"

namespace framefeed {
namespace {

template <typename Options>
bool AddVideoName(const std::string& name) {
  internal::Register({.kind = std::string(Transform::kKind),
                      .name = name,
                      .prototype = &Options::default_instance(),
                      .overrides = "{input_key: video, output_key: video}",
                      .library = "scepter"});
  return true;
}

[[maybe_unused]] const bool kRegistered =
    AddVideoName<CenterCropOptions>("CenterCropVideo") &&
    AddVideoName<NormalizeOptions>("NormalizeVideo") &&
    AddVideoName<RandomHorizontalFlipOptions>("RandomHorizontalFlipVideo") &&
    AddVideoName<RandomResizedCropOptions>("RandomResizedCropVideo") &&
    AddVideoName<ResizeOptions>("ResizeVideo");

}  // namespace
}  // namespace framefeed

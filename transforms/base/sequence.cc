#include "framefeed/transforms/base/sequence.h"

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/compose.pb.h"

namespace framefeed::internal {

absl::StatusOr<std::shared_ptr<const Transform>> SequenceOf(
    const google::protobuf::RepeatedPtrField<google::protobuf::Any>& transforms,
    const Resources& resources) {
  ComposeOptions options;
  *options.mutable_transforms() = transforms;
  return Registry<Transform>::Create(options, resources);
}

}  // namespace framefeed::internal

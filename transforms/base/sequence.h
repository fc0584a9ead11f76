#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "framefeed/core/resources.h"
#include "framefeed/transforms/transform.h"
#include "google/protobuf/any.pb.h"

namespace framefeed::internal {

// The transforms of a list as one, as Compose makes it.
absl::StatusOr<std::shared_ptr<const Transform>> SequenceOf(
    const google::protobuf::RepeatedPtrField<google::protobuf::Any>& transforms,
    const Resources& resources);

}  // namespace framefeed::internal

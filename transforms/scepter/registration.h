#pragma once

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/transform.h"

namespace framefeed::internal {

// The overrides of names such as ResizeVideo. Those are registered beside the transform that they
// stand for, because linking its target must bring them.
inline constexpr char kVideoDefaults[] = "{input_key: video, output_key: video}";

}  // namespace framefeed::internal

// As FRAMEFEED_REGISTER, for a transform's name that exists only for scepter's configs.
#define FF_REGISTER_FOR_SCEPTER(name, ...)                         \
  FRAMEFEED_REGISTER(::framefeed::Transform, name, __VA_ARGS__) && \
      ::framefeed::internal::SetAside(::framefeed::Transform::kKind, name, "scepter")

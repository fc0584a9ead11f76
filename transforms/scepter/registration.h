#pragma once

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/transform.h"

// As FRAMEFEED_REGISTER, for a transform's name that exists only for scepter's configs.
#define FF_REGISTER_FOR_SCEPTER(name, ...)                         \
  FRAMEFEED_REGISTER(::framefeed::Transform, name, __VA_ARGS__) && \
      ::framefeed::internal::SetAside(::framefeed::Transform::kKind, name, "scepter")

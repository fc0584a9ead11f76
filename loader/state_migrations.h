#pragma once

#include <cstdint>

#include "framefeed/pipeline/spec.h"

namespace framefeed::internal {

// Whether a release that wrote states of version 1, 2 or 3 gave this fingerprint to the spec's
// config. Those versions hashed how a config was spelt. Their places mean what they mean today.
bool IsEarlierFingerprint(uint64_t fingerprint, const Spec& spec);

}  // namespace framefeed::internal

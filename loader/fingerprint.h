#pragma once

#include <cstdint>

#include "framefeed/pipeline/spec.h"

namespace framefeed::internal {

// What ties a loader's state to its order: a hash of the seed, the repeats, the rows, the classes,
// and what the bound order does. How the config spelt these does not count, and nor do the rank and
// the world size. Names count without their queries and the folders that they share, so that a
// dataset may move and its URLs may be signed anew.
//
// Stored states hold it. To change it, raise the state's version and move it to
// state_migrations.cc.
uint64_t Fingerprint(const Spec& spec);

}  // namespace framefeed::internal

#pragma once

#include <cstdint>

#include "framefeed/loader/epoch_setup.h"

// What ties a loader's state to its order. Names count without their queries and the folders that
// they share, so that a dataset may move and its URLs may be signed anew.

namespace framefeed::internal {

// Of every name, the classes, the seed, the order, its weights and the repeats.
uint64_t Fingerprint(const EpochSetup& setup);

// As version 2 of the state has it: of names without any folder.
uint64_t FingerprintOfVersion2(const EpochSetup& setup);

// As version 1 of the state has it: of about a thousand names, and of the number of grouped ranks.
uint64_t FingerprintOfVersion1(const EpochSetup& setup);

}  // namespace framefeed::internal

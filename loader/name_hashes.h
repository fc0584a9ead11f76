#pragma once

#include <cstdint>
#include <string_view>

#include "framefeed/core/random.h"
#include "framefeed/table/table.h"

// The hashes that several versions of the loader's state share. Their values can never change.

namespace framefeed::internal {

// FNV-1a, which is quick enough for millions of names.
uint64_t HashOf(std::string_view text);

// Adds every row's name, without its query and the folders that it shares with the row before.
Random WithNames(Random hash, const Table& table);

Random WithClasses(Random hash, const Table& table);

}  // namespace framefeed::internal

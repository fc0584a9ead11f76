#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "framefeed/core/data/sample.h"

// How framefeed adds fields of its own to a sample without ever replacing one of the user's.
namespace framefeed::internal {

// The error for a key that is taken. `maker` is the component or option that wants to add it.
absl::Status KeyIsTaken(std::string_view key, std::string_view maker);

// Fails if the key is taken, unless by the same whole number.
absl::Status AddField(Fields& fields, const std::string& key, Value value, std::string_view maker);

// The same for a field that several stages make, as nested mixes do `part`. It replaces what an
// earlier call has added.
absl::Status AddGeneratedField(Sample& sample, const std::string& key, Value value,
                               std::string_view maker);

}  // namespace framefeed::internal

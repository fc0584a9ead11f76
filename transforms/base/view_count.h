#pragma once

#include "absl/status/status.h"
#include "google/protobuf/message.h"

namespace framefeed::internal {

// Fails if the counts in a config or in a component's options multiply to more views than one
// visit of a sample may have. Those are the counts of clips, crops, Views and repeats, however they
// are nested. Each is within its own range, but planning their product could take all memory.
absl::Status CheckViewCount(const google::protobuf::Message& options);

}  // namespace framefeed::internal

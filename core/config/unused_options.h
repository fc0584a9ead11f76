#pragma once

#include <string_view>

#include "google/protobuf/message.h"

namespace framefeed::internal {

// `owner` is the component's name, or empty for a loader's own keys. `why` follows "has no effect".
void WarnOfUnusedOption(std::string_view owner, std::string_view key, std::string_view why);

// Warns of each field that is set although its rule's `needs` do not hold.
void WarnOfUnusedOptions(std::string_view owner, const google::protobuf::Message& options);

}  // namespace framefeed::internal

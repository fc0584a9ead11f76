#pragma once

#include <functional>
#include <string>

#include "absl/status/status.h"
#include "framefeed/core/options.pb.h"
#include "google/protobuf/message.h"

namespace framefeed::internal {

const Rule& RuleOf(const google::protobuf::FieldDescriptor& field);

// Fills in the defaults of lists, then checks the fields against their rules. A packed component
// is checked when it is made.
absl::Status ApplyRules(google::protobuf::Message& message);

using PathResolver = std::function<std::string(const std::string& path)>;

// Replaces each path by what `resolve` makes of it, in the message and in every component inside
// it.
absl::Status ResolvePaths(google::protobuf::Message& message, const PathResolver& resolve);

}  // namespace framefeed::internal

#pragma once

#include <filesystem>

#include "absl/status/status.h"
#include "framefeed/core/options.pb.h"
#include "google/protobuf/message.h"

namespace framefeed::internal {

const Rule& RuleOf(const google::protobuf::FieldDescriptor& field);

// Fills in the defaults of lists, then checks the fields against their rules. A packed component
// is checked when it is made.
absl::Status ApplyRules(google::protobuf::Message& message);

// Makes relative paths start at `folder`, in the message and in every component inside it.
absl::Status ResolvePaths(google::protobuf::Message& message, const std::filesystem::path& folder);

}  // namespace framefeed::internal

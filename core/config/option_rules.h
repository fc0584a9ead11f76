#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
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

// Gives each field that is not set its rule's `in_evaluation`, in every component inside the
// message.
absl::Status ApplyEvaluationDefaults(google::protobuf::Message& message);

// Sets each such field to its ordinary default instead, so that evaluation then leaves it alone.
absl::Status KeepTrainingDefaults(google::protobuf::Message& message);

// How many levels of components with this same type of options lie inside `options`, through any
// others. A wrapper derives its draws from that, so that they differ from those of one inside it.
absl::StatusOr<int> NestingOf(const google::protobuf::Message& options);

// The names of the components of one kind, anywhere inside the message.
absl::StatusOr<std::set<std::string>> ComponentNamesIn(google::protobuf::Message& message,
                                                       std::string_view kind);

}  // namespace framefeed::internal

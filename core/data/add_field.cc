#include "framefeed/core/data/add_field.h"

#include <utility>

#include "framefeed/core/status.h"

namespace framefeed::internal {

absl::Status KeyIsTaken(std::string_view key, std::string_view maker) {
  return InvalidArgument("the sample already has '", key, "', which ", maker,
                         " adds; give that field another key, as with Rename");
}

absl::Status AddField(Fields& fields, const std::string& key, Value value, std::string_view maker) {
  const auto present = fields.find(key);
  if (present == fields.end()) {
    fields.emplace(key, std::move(value));
    return absl::OkStatus();
  }
  const auto* const theirs = std::get_if<int64_t>(&present->second);
  const auto* const ours = std::get_if<int64_t>(&value);
  return theirs && ours && *theirs == *ours ? absl::OkStatus() : KeyIsTaken(key, maker);
}

absl::Status AddGeneratedField(Sample& sample, const std::string& key, Value value,
                               std::string_view maker) {
  if (sample.generated_keys.contains(key)) sample.fields.erase(key);
  if (!sample.fields.contains(key)) sample.generated_keys.insert(key);
  return AddField(sample.fields, key, std::move(value), maker);
}

}  // namespace framefeed::internal

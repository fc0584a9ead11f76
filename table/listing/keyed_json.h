#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/table/listing/media.h"

namespace framefeed::internal {

// One row of a JSON object that is keyed by video.
struct KeyedRow {
  std::string key;
  std::string json;  // An object with the row's cells.
};

// The rows of one JSON object whose values are records, as Kinetics has it, or that holds such an
// object as its `database`, as ActivityNet does. A record gives a row for each of its
// `annotations`. Keys that are files' names may have a label alone for their value. Nothing if the
// text has any other form. `text` gains the padding that the parser needs.
absl::StatusOr<std::optional<std::vector<KeyedRow>>> RowsOfKeyedJson(std::string& text,
                                                                     const Media& media);

}  // namespace framefeed::internal

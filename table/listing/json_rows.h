#pragma once

#include <memory>
#include <string_view>

#include "framefeed/io/source_interface.h"
#include "framefeed/table/listing/media.h"
#include "framefeed/table/listing/typed_rows.h"

namespace framefeed::internal {

// Whether a list is JSON and not delimited text, by how it begins.
bool LooksLikeJson(std::string_view text);

// From JSON Lines, one JSON array, or one object that is keyed by file. A row is an object, an
// array of cells, or a path alone. A cell that is an array or an object stays JSON. `file` must
// outlive the result.
absl::StatusOr<std::unique_ptr<TypedRows>> OpenJsonRows(const ByteSource& file, const Media& media);

}  // namespace framefeed::internal

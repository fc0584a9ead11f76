#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "framefeed/core/data/sample.h"

// How a step meets samples that differ in their pictures. The single pictures of a sample show one
// scene, and each item of a list shows a scene of its own.
namespace framefeed::internal {

// Whether the sample has no picture, and nothing that seems meant as one. Steps pass over it.
bool HasNoPicture(const Sample& sample);

// The fields that a step's `input_key` options name or, if there are none, each single picture and
// each list that has a picture. A named field may be absent only if the sample has no picture.
absl::StatusOr<std::vector<std::string>> InputKeysIn(const Sample& sample,
                                                     std::span<const std::string> named);

// Calls `edit` once with the sample and those of `keys` that are single pictures, if any is. Then
// calls it for each picture in a list, with a sample that has it alone under the list's key, beside
// its annotations. What `edit` adds there becomes an item of a list. Keys that hold no picture
// are left out.
absl::Status ForEachScene(
    Sample& sample, std::span<const std::string> keys,
    absl::FunctionRef<absl::Status(Sample&, std::span<const std::string>)> edit);

}  // namespace framefeed::internal

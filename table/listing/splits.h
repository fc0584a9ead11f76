#pragma once

#include <string>
#include <vector>

#include "framefeed/table/listing/file_list.h"

// A split is a root of class folders or a list, such as val or train.csv. The splits of a dataset
// must number their classes alike.

namespace framefeed::internal {

// Takes the short forms out of `options.classes`, which are by_name or by_number, the path of a
// split, or one of those words and then a path. `split` is the dataset's own.
absl::Status ExpandClasses(const std::string& split, ListOptions& options);

// Refuses the `classes` that `split` got from its own labels if a training split lies beside it
// and numbers them otherwise.
absl::Status CheckAgainstTrainingSplit(const std::string& split,
                                       const std::vector<std::string>& classes,
                                       const ListOptions& options);

// Warns if the files that a pattern or a folder gave seem to be of several splits.
void WarnOfMixedSplits(const std::string& pattern, const std::vector<std::string>& paths);

}  // namespace framefeed::internal

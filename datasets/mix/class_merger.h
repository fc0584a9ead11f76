#pragma once

#include <map>
#include <string>
#include <vector>

#include "framefeed/core/data/sample.h"
#include "framefeed/core/status.h"

namespace framefeed::internal {

// Gives the classes of several datasets one numbering, by their names.
class ClassMerger {
 public:
  // The new label of each of a dataset's own.
  using Labels = std::vector<int64_t>;

  // Names that are new get the next labels.
  Labels Add(const std::vector<std::string>& names);
  const std::vector<std::string>& names() const { return names_; }

  // One that has no name, such as -1, stays as it is.
  static int64_t Renumbered(const Labels& labels, int64_t label) {
    return label >= 0 && label < std::ssize(labels) ? labels[label] : label;
  }
  // Changes the sample's annotations that hold classes, its `label`, and plain `labels`, which are
  // whole numbers or float32 with a value for each class. Fails if a new label does not fit its
  // field's type, or if the dataset has no names for annotations that hold classes and others do.
  absl::Status Renumber(const Labels& labels, Sample& sample) const;

 private:
  absl::Status RenumberAnnotation(const Labels& labels, Value& value) const;

  std::vector<std::string> names_;
  std::map<std::string, int64_t> labels_;
};

}  // namespace framefeed::internal

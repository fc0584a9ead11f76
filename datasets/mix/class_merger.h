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
  // Changes `label`, and `labels`: those of boxes, or float32 with a value for each class.
  void Renumber(const Labels& labels, Sample& sample) const;

 private:
  std::vector<std::string> names_;
  std::map<std::string, int64_t> labels_;
};

}  // namespace framefeed::internal

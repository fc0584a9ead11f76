#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/pixel_source.h"

namespace framefeed {

// What a sample has before any transform.
struct SampleShape {
  Size size;           // Zero if its file cannot be read.
  int64_t frames = 1;  // The most that a clip of it can have.
};

// The part of its file that a sample shows, in seconds or in frames as its list counts.
struct RowStretch {
  double start = 0;
  double end = std::numeric_limits<double>::infinity();
};

// All that is known of a dataset's samples without loading them, with a row for each. Orders, saved
// states and tools read nothing else of a dataset, so a wrapper that hands on its dataset's table
// inherits all of it. Each column has a value for every row, or else is empty. A table never
// changes, and is thread-safe.
class Table {
 public:
  virtual ~Table() = default;

  // At least 1.
  virtual int64_t size() const = 0;
  // What errors call a sample: usually its file.
  virtual std::string NameOf(int64_t index) const = 0;
  virtual RowStretch StretchOf(int64_t /*index*/) const { return {}; }
  // This may have to open the sample's file. By default it fails, as no shape is known.
  virtual absl::StatusOr<SampleShape> ShapeOf(int64_t index) const;

  // Each sample's label, or -1.
  virtual absl::StatusOr<std::vector<int64_t>> Labels() const { return std::vector<int64_t>(); }
  // How often the dataset itself wants each sample in training, as a Mix does.
  virtual std::vector<double> Weights() const { return {}; }
  // For each sample, 1 if it is wider than high and otherwise 0.
  virtual std::vector<uint8_t> AspectGroups() const { return {}; }
  // A column of the user's own. It fails if there is none of that name.
  virtual absl::StatusOr<std::vector<double>> NumbersIn(const std::string& column) const;

  // The name of each label, if they have names.
  virtual std::vector<std::string> classes() const { return {}; }
  // What the annotation file calls each label, if it has ids of its own. Empty where it has none.
  virtual std::vector<std::string> category_ids() const { return {}; }
  // Whether batches pad the pictures to one size where the config does not say.
  virtual bool wants_padding() const { return false; }
  // Whether neighbouring rows share frames, so that a rank should take runs of them.
  virtual bool wants_runs() const { return false; }
  // Whether only samples of one name can have frames in common.
  virtual bool names_its_files() const { return true; }
};

}  // namespace framefeed

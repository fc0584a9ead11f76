#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "framefeed/datasets/dataset.h"
#include "framefeed/sampling/order.h"

namespace framefeed::internal {

// What a dataset can tell about its samples without loading them. A dataset that can derives from
// this too. Each list has a value for every sample, or else is empty.
class Catalog {
 public:
  // One that knows nothing, if the dataset is none.
  static const Catalog& Of(const Dataset& dataset);

  virtual ~Catalog() = default;

  virtual absl::StatusOr<std::vector<int64_t>> Labels() const { return std::vector<int64_t>(); }
  virtual std::vector<double> Weights() const { return {}; }
  virtual absl::StatusOr<std::vector<double>> NumbersIn(const std::string& column) const;
  // Nothing if only the loaded sample can tell.
  virtual absl::StatusOr<std::optional<SampleShape>> KnownShapeOf(int64_t) const {
    return std::nullopt;
  }
  // Says that a sample will soon be loaded, so that its bytes can set out from a server. False if
  // there is no use in saying so of further ones.
  virtual bool Expect(int64_t) const { return false; }
  // Whether only samples of one name can have frames in common.
  virtual bool names_its_files() const { return true; }
};

// From the catalog, or else from the sample's first picture.
absl::StatusOr<SampleShape> ShapeOf(const Dataset& dataset, int64_t index);

}  // namespace framefeed::internal

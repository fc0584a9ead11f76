#pragma once

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "framefeed/core/data/sample.h"
#include "framefeed/datasets/finding.h"
#include "framefeed/sampling/orders/request.h"
#include "framefeed/table/table.h"

namespace framefeed {

// Turns a request into a sample. A dataset is called from many threads at once, and draws only from
// the request, whose index is that of a row of its table.
class Dataset {
 public:
  static constexpr std::string_view kKind = "dataset";

  virtual ~Dataset() = default;

  // The table lives as long as the dataset. A simple dataset derives from Table too, and returns
  // itself.
  virtual const Table& table() const = 0;

  // Describes the sample. Its pictures are not decoded yet.
  virtual absl::StatusOr<Sample> Load(const Request& request) const = 0;

  // A hint that Load will soon get this request, so that its bytes can set out from a server. It
  // must not wait. A wrong hint costs time, and changes no sample.
  virtual void WillLoad(const Request&) const {}

  // A sample whose pictures have every frame that any request for this row could get, for filling a
  // cache. Only those pictures matter.
  virtual absl::StatusOr<Sample> LoadEveryFrame(const Request& request) const {
    return Load(request);
  }

  // Examines all of a sample's files, also the parts that Load would not touch. It fails only where
  // no file is to blame.
  virtual absl::Status Inspect(int64_t /*index*/, Findings&) const { return absl::OkStatus(); }
};

// The shape of a sample's first picture.
absl::StatusOr<SampleShape> ShapeOfSample(const Sample& sample);
// The same for a table that can tell only by loading the sample.
absl::StatusOr<SampleShape> ShapeByLoading(const Dataset& dataset, int64_t index);

}  // namespace framefeed

#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/sample.h"
#include "framefeed/core/random.h"
#include "framefeed/datasets/finding.h"
#include "framefeed/sampling/request.h"

namespace framefeed {

// Turns an index into a sample. It is called from many threads at once, and draws only from
// `random`. Indices are in [0, size()).
class Dataset {
 public:
  static constexpr std::string_view kKind = "dataset";

  using Steps = std::function<absl::Status(Sample&)>;

  virtual ~Dataset() = default;

  // At least 1.
  virtual int64_t size() const = 0;
  virtual absl::StatusOr<Sample> Get(int64_t index, Random random) const = 0;
  // What errors call a sample: usually its file.
  virtual std::string NameOf(int64_t index) const = 0;
  // The name of each label, if they have names.
  virtual std::vector<std::string> classes() const { return {}; }
  // What the annotation file calls each label, if it has ids of its own. Empty where it has none.
  virtual std::vector<std::string> category_ids() const { return {}; }
  // For each sample, 1 if it is wider than high and otherwise 0. Empty if that is not known.
  virtual std::vector<uint8_t> aspect_groups() const { return {}; }
  // Whether batches pad its pictures to one size where the config does not say.
  virtual bool wants_padding() const { return false; }
  // Whatever must be done to a sample after the config's transforms.
  virtual absl::Status FinishSample(Sample&) const { return absl::OkStatus(); }

  // How a loader asks for a sample. By default it is Get, then `steps`, which are the config's
  // transforms, and then FinishSample. Override it to use the request's bucket, or in a dataset
  // that is made of others.
  virtual absl::StatusOr<Sample> Fulfil(const Request& request, const Steps& steps) const;

  // Examines all of a sample's files, also the parts that Get would not touch. It fails only where
  // no file is to blame.
  virtual absl::Status Inspect(int64_t, Findings&) const { return absl::OkStatus(); }

 protected:
  // The rest of Fulfil, for a sample that has been loaded.
  absl::StatusOr<Sample> Complete(absl::StatusOr<Sample> loaded, const Request& request,
                                  const Steps& steps) const;
};

}  // namespace framefeed

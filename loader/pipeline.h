#pragma once

#include <memory>
#include <string>
#include <vector>

#include "framefeed/datasets/dataset.h"
#include "framefeed/loader/loader_config.pb.h"
#include "framefeed/sampling/order.h"
#include "framefeed/transforms/transform.h"

namespace framefeed::internal {

// A config's dataset followed by its transforms. Each sample gets its `index`, and each error the
// sample's name. No name or meta that leaves it has a URL's secrets. Nothing is decoded unless a
// transform needs pixels.
class Pipeline final : public Dataset {
 public:
  // Requires a config that has passed its rules, with its threads filled in.
  static absl::StatusOr<std::shared_ptr<const Pipeline>> Create(const LoaderConfig& config);

  absl::StatusOr<Sample> Make(const Request& request) const;

  const Dataset& source() const { return *source_; }
  const Arranger& order() const { return *order_; }

  int64_t size() const override { return source_->size(); }
  std::string NameOf(int64_t index) const override;
  std::vector<std::string> classes() const override { return source_->classes(); }
  std::vector<std::string> category_ids() const override { return source_->category_ids(); }
  std::vector<uint8_t> aspect_groups() const override { return source_->aspect_groups(); }
  bool wants_padding() const override { return source_->wants_padding(); }
  absl::Status Inspect(int64_t index, Findings& findings) const override;
  absl::StatusOr<Sample> Get(int64_t index, Random random) const override {
    return Make({.index = index, .random = random, .bucket = order_->BucketOf(index)});
  }

 private:
  std::shared_ptr<const Dataset> source_;
  std::shared_ptr<const Transform> transform_;
  std::shared_ptr<const Arranger> order_;
  bool adds_matrices_ = false;
};

// Whether on_error applies to an error: the fault is the file's, or that of a user's own code.
bool CostsOnlyItsSample(const absl::Status& status);

}  // namespace framefeed::internal

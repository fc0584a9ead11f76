#pragma once

#include <memory>
#include <string>
#include <vector>

#include "framefeed/core/bad_sample.h"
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

  const Dataset& source() const { return *source_; }
  const Arranger& order() const { return *order_; }
  int64_t size() const { return table().size(); }
  std::string NameOf(int64_t index) const;

  const Table& table() const override { return source_->table(); }
  absl::StatusOr<Sample> Load(const Request& request) const override;
  void WillLoad(const Request& request) const override;
  absl::Status Inspect(int64_t index, Findings& findings) const override;
  // A request for one sample outside any epoch's order.
  Request RequestFor(int64_t index, Random random, int64_t epoch = 0) const {
    return {index, random, random, {epoch, evaluation_, order_->BucketOf(index)}};
  }

 private:
  std::shared_ptr<const Dataset> source_;
  std::shared_ptr<const Transform> transform_;
  std::shared_ptr<const Arranger> order_;
  bool adds_matrices_ = false;
  bool evaluation_ = false;
};

}  // namespace framefeed::internal

#pragma once

#include <string>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/sampling/order.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {

// A dataset as an order sees it.
struct Listed final : Table {
  explicit Listed(int64_t count) : count(count) {}

  int64_t size() const override { return count; }
  std::string NameOf(int64_t index) const override { return absl::StrCat("file ", index); }
  absl::StatusOr<std::vector<int64_t>> Labels() const override { return labels; }
  std::vector<double> Weights() const override { return weights; }
  std::vector<uint8_t> AspectGroups() const override { return groups; }
  absl::StatusOr<std::vector<double>> NumbersIn(const std::string&) const override {
    return numbers;
  }
  absl::StatusOr<SampleShape> ShapeOf(int64_t index) const override { return shapes[index]; }

  Order::Bound Bind(std::string_view yaml, const OrderSettings& settings = {}) const {
    return Must(Registry<Order>::Parse(yaml))->Bind(std::make_shared<Listed>(*this), settings);
  }

  int64_t count;
  std::vector<int64_t> labels;
  std::vector<double> weights;
  std::vector<uint8_t> groups;
  std::vector<double> numbers;
  std::vector<SampleShape> shapes;
};

// How often an epoch visits each of `count` samples.
inline std::vector<int> VisitsOf(const Arrangement& epoch, int64_t count) {
  std::vector<int> visits(count);
  for (int64_t place = 0; place < epoch.size; ++place) ++visits[epoch.IndexAt(place)];
  return visits;
}

}  // namespace framefeed::test

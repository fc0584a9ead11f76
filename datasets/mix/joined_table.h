#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "framefeed/datasets/mix/class_merger.h"
#include "framefeed/table/table.h"

namespace framefeed::internal {

// The rows of several tables, one table after another. Classes of one name have one label in it.
class JoinedTable final : public Table {
 public:
  // A row, as its part counts it.
  struct Place {
    int64_t part;
    int64_t index;
  };

  // `table` must outlive this one. Its `weight` is its share of an epoch, and is given for every
  // part or for none.
  void Add(const Table& table, std::optional<double> weight);
  // Refuses a part whose labels are only numbers beside classes with names, for which they would
  // pass.
  absl::Status CheckBareLabels() const;

  Place Find(int64_t index) const;
  // Gives the labels of a part's sample their joined numbers.
  absl::Status Renumber(int64_t part, Sample& sample) const {
    return classes_.Renumber(parts_[part].labels, sample);
  }

  int64_t size() const override { return starts_.back(); }
  std::string NameOf(int64_t index) const override;
  RowStretch StretchOf(int64_t index) const override;
  absl::StatusOr<SampleShape> ShapeOf(int64_t index) const override;
  absl::StatusOr<std::vector<int64_t>> Labels() const override;
  std::vector<double> Weights() const override;
  std::vector<uint8_t> AspectGroups() const override;
  absl::StatusOr<std::vector<double>> NumbersIn(const std::string& column) const override;
  std::vector<std::string> classes() const override { return classes_.names(); }
  std::vector<std::string> category_ids() const override;
  bool wants_padding() const override;
  bool wants_runs() const override;
  bool names_its_files() const override;

 private:
  struct Part {
    const Table* table;
    std::optional<double> weight;
    ClassMerger::Labels labels;
  };

  std::vector<Part> parts_;
  std::vector<int64_t> starts_ = {0};  // Each part's first row, and then the number of all.
  ClassMerger classes_;
};

}  // namespace framefeed::internal

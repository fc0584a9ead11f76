#pragma once

#include <string>
#include <utility>
#include <vector>

#include "framefeed/datasets/dataset.h"
#include "framefeed/table/listing/labelled_files.h"

namespace framefeed::internal {

// A dataset with one sample for each of its labelled files.
class ListedDataset : public Dataset, public Table {
 public:
  const Table& table() const override { return *this; }
  int64_t size() const override { return files_.size(); }
  std::string NameOf(int64_t index) const override { return files_.PathOf(index); }
  RowStretch StretchOf(int64_t index) const override { return files_.table().StretchOf(index); }
  std::vector<std::string> classes() const override { return files_.table().classes; }
  absl::StatusOr<std::vector<int64_t>> Labels() const override { return files_.Labels(); }
  absl::StatusOr<std::vector<double>> NumbersIn(const std::string& column) const override {
    return files_.NumbersIn(column);
  }

  const LabelledFiles& files() const { return files_; }

 protected:
  explicit ListedDataset(LabelledFiles files) : files_(std::move(files)) {}

  // From the columns height and width.
  std::optional<Size> StatedSizeOf(int64_t index) const {
    const double height = files_.StatedNumber(index, {"height"}).value_or(0);
    const double width = files_.StatedNumber(index, {"width"}).value_or(0);
    if (height < 1 || width < 1) return std::nullopt;
    return Size{static_cast<int>(height), static_cast<int>(width)};
  }

 private:
  LabelledFiles files_;
};

}  // namespace framefeed::internal

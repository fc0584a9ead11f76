#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "framefeed/io/parquet/page_index.h"

namespace framefeed::internal {

// A Parquet file whose binary cells are read in place, as files of their own. Only their column is
// understood here; pyarrow reads the others. What is learnt about the file stays with the
// resources, so opening it again is cheap. Thread-safe.
class ParquetFile {
 public:
  // With known files, it is an error if `location` had other rows when it was first opened.
  static absl::StatusOr<ParquetFile> Open(const std::string& location,
                                          std::shared_ptr<const ByteSource> source,
                                          const Resources& resources);

  const ParquetFooter& footer() const { return *footer_; }
  const std::shared_ptr<const ByteSource>& source() const { return file_.source; }

  // In the next three, the leaf is some column's Bytes(), and a row is one that the file has.

  // Refuses a compression or an encoding that the other two cannot read.
  absl::Status CheckReadable(const ParquetLeaf& leaf) const;
  // The footer usually tells, and then no page is read.
  absl::StatusOr<bool> IsNull(const ParquetLeaf& leaf, int64_t row) const;
  // Errors of the result call it `name`.
  absl::StatusOr<std::shared_ptr<const ByteSource>> OpenCell(const ParquetLeaf& leaf, int64_t row,
                                                             std::string name) const;

 private:
  struct Place {
    std::shared_ptr<const PageIndex> page;
    PageIndex::Value value;
  };

  ParquetFile() = default;

  int64_t GroupOf(int64_t row) const;
  absl::StatusOr<Place> Find(const ParquetLeaf& leaf, int64_t row) const;
  template <typename Index, typename Scan>
  absl::StatusOr<std::shared_ptr<const Index>> Remembered(const std::string& name, bool is_slow,
                                                          const Scan& scan) const;

  KeyedFile file_;
  std::string identity_;
  Resources resources_;
  std::shared_ptr<const ParquetFooter> footer_;
};

}  // namespace framefeed::internal

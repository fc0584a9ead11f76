#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "framefeed/io/parquet/page_body.h"

// Where each value of a column of bytes lies. A Parquet file does not say so, and a page may hold
// hundreds of images, so each page is gone through once. Serialize's bytes may be saved, and any
// bytes are safe to pass to Parse.

namespace framefeed::internal {

// A page with its header.
struct PagePlace {
  int64_t start = 0;
  int64_t bytes = 0;
  int64_t first_row = 0;  // Within its row group.
};

// The pages of one chunk.
struct PageList {
  static absl::StatusOr<PageList> Scan(const ByteSource& file, const ParquetChunk& chunk);
  static std::optional<PageList> Parse(std::string_view saved);
  std::string Serialize() const;
  int64_t bytes() const;

  PagePlace dictionary;         // It has no bytes if there is none.
  std::vector<PagePlace> data;  // There is at least one, and the first starts at row 0.
};

// The values of one page.
struct PageIndex {
  struct Value {
    bool is_null() const { return offset == kNull; }

    static constexpr uint32_t kNull = UINT32_MAX;
    uint32_t offset = kNull;  // In the body, or else the value's number in the dictionary.
    uint32_t size = 0;
  };

  // `definition_level` is that of the page's leaf.
  static absl::StatusOr<PageIndex> Scan(const KeyedFile& file, const PagePlace& place,
                                        ParquetCodec codec, int definition_level);
  static std::optional<PageIndex> Parse(std::string_view saved);
  std::string Serialize() const;
  int64_t bytes() const;

  PageBody body;
  bool refers_to_dictionary = false;
  std::vector<Value> values;
};

struct PageSize {
  int64_t values = 0;
  int64_t stored_bytes = 0;
};

absl::StatusOr<PageSize> SizeOfFirstPage(const ByteSource& file, const ParquetChunk& chunk);

}  // namespace framefeed::internal

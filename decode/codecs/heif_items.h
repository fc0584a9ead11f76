#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/io/formats/field_reader.h"
#include "framefeed/io/formats/iso_boxes.h"

namespace framefeed::internal {

// The tables of a HEIC's or AVIF's `meta` box. An item is a picture, a tile, a grid of tiles or
// metadata. An id that no item has gives empty answers.
class HeifItems {
 public:
  // `file` must outlive it, and its status tells whether the tables could be read.
  explicit HeifItems(FieldReader& file);

  FieldReader& file() const { return file_; }
  int64_t main() const { return main_; }
  // Such as hvc1 or grid.
  std::string_view TypeOf(int64_t id) const { return ItemOf(id).type; }
  // In the order in which they apply.
  std::vector<Box> PropertiesOf(int64_t id) const;
  // The items that a derived picture is made of.
  const std::vector<int64_t>& InputsOf(int64_t id) const { return ItemOf(id).inputs; }
  std::optional<int64_t> AlphaOf(int64_t id) const;
  bool IsPremultiplied(int64_t id) const { return ItemOf(id).premultiplied; }
  // `bytes` is the whole file.
  absl::StatusOr<std::string> DataOf(int64_t id, std::string_view bytes) const;

 private:
  struct Item {
    std::string type;
    std::vector<uint16_t> properties;  // Places in `properties_`.
    std::vector<int64_t> inputs;
    std::vector<int64_t> auxiliaries;
    bool premultiplied = false;
    int64_t method = 0;  // 0 counts from the file's start, and 1 from that of the idat box.
    int64_t base = 0;
    int64_t extents_start = 0;
    int64_t extents = 0;
  };

  const Item& ItemOf(int64_t id) const;
  void ReadTypes(const Box& box);
  void ReadAssociations(const Box& box);
  void ReadReferences(const Box& box);
  void ReadLocations(const Box& box);

  FieldReader& file_;
  int64_t main_ = 0;
  std::map<int64_t, Item> items_;
  std::vector<Box> properties_;
  Box inner_data_;
  // The bytes of each extent's three fields.
  int index_bytes_ = 0;
  int offset_bytes_ = 0;
  int length_bytes_ = 0;
};

}  // namespace framefeed::internal

#include "framefeed/decode/codecs/heif_items.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/status.h"

namespace framefeed::internal {

namespace {

// HEIF's largest grid has this many tiles, and its alpha as many again.
constexpr size_t kMostItems = 1 << 18;

}  // namespace

HeifItems::HeifItems(FieldReader& file) : file_(file) {
  const Box meta = FindBox(file, 0, file.size(), "meta");
  const auto find = [&](std::string_view type) {
    return FindBox(file, meta.start + 4, meta.end, type);
  };
  const Box primary = find("pitm");
  main_ = file.Big(primary.start + 4, file.Byte(primary.start) == 0 ? 2 : 4);
  const Box properties = find("iprp");
  const Box container = FindBox(file, properties.start, properties.end, "ipco");
  properties_ = BoxesIn(file, container.start, container.end);
  for (const Box& box : BoxesIn(file, properties.start, properties.end)) {
    if (box.type == "ipma") ReadAssociations(box);
  }
  ReadTypes(find("iinf"));
  ReadReferences(find("iref"));
  ReadLocations(find("iloc"));
  inner_data_ = find("idat");
}

const HeifItems::Item& HeifItems::ItemOf(int64_t id) const {
  static const Item& none = *new Item;
  const auto item = items_.find(id);
  return item == items_.end() ? none : item->second;
}

void HeifItems::ReadTypes(const Box& box) {
  const int count_bytes = file_.Byte(box.start) == 0 ? 2 : 4;
  for (const Box& entry : BoxesIn(file_, box.start + 4 + count_bytes, box.end)) {
    const int version = file_.Byte(entry.start);
    if (entry.type != "infe" || version < 2) continue;
    const int id_bytes = version == 2 ? 2 : 4;
    items_[file_.Big(entry.start + 4, id_bytes)].type = file_.Text(entry.start + 6 + id_bytes, 4);
  }
}

void HeifItems::ReadAssociations(const Box& box) {
  const int id_bytes = file_.Byte(box.start) == 0 ? 2 : 4;
  const int link_bytes = 1 + (file_.Byte(box.start + 3) & 1);
  int64_t at = box.start + 8;
  for (int64_t entries = file_.Big(box.start + 4, 4);
       entries > 0 && at < box.end && file_.ok() && items_.size() < kMostItems; --entries) {
    Item& item = items_[file_.Big(at, id_bytes)];
    item.properties.clear();
    at += id_bytes + 1;
    for (int left = file_.Byte(at - 1); left > 0; --left, at += link_bytes) {
      // Properties count from 1, and 0 stands for none.
      const int64_t number = file_.Big(at, link_bytes) & (link_bytes == 1 ? 0x7F : 0x7FFF);
      if (number >= 1 && number <= std::ssize(properties_))
        item.properties.push_back(static_cast<uint16_t>(number - 1));
    }
  }
}

void HeifItems::ReadReferences(const Box& box) {
  const int id_bytes = file_.Byte(box.start) == 0 ? 2 : 4;
  for (const Box& entry : BoxesIn(file_, box.start + 4, box.end)) {
    const int64_t from = file_.Big(entry.start, id_bytes);
    int64_t at = entry.start + id_bytes + 2;
    for (int64_t left = file_.Big(at - 2, 2);
         left > 0 && at < entry.end && file_.ok() && items_.size() < kMostItems;
         --left, at += id_bytes) {
      const int64_t to = file_.Big(at, id_bytes);
      if (entry.type == "dimg") items_[from].inputs.push_back(to);
      if (entry.type == "auxl") items_[to].auxiliaries.push_back(from);
      if (entry.type == "prem") items_[from].premultiplied = true;
    }
  }
}

void HeifItems::ReadLocations(const Box& box) {
  if (box.type.empty()) return;
  int64_t at = box.start + 6;
  const auto next = [&](int bytes) { return file_.Big(std::exchange(at, at + bytes), bytes); };
  const int version = file_.Byte(box.start);
  offset_bytes_ = file_.Byte(box.start + 4) >> 4;
  length_bytes_ = file_.Byte(box.start + 4) & 15;
  const int base_bytes = file_.Byte(box.start + 5) >> 4;
  index_bytes_ = version == 0 ? 0 : file_.Byte(box.start + 5) & 15;
  if (std::max({offset_bytes_, length_bytes_, base_bytes, index_bytes_}) > 8) return;
  const int id_bytes = version < 2 ? 2 : 4;
  for (int64_t left = next(id_bytes);
       left > 0 && at < box.end && file_.ok() && items_.size() < kMostItems; --left) {
    Item& item = items_[next(id_bytes)];
    item.method = version == 0 ? 0 : next(2) & 15;
    const bool in_another_file = next(2) != 0;
    if (in_another_file) item.method = -1;
    item.base = next(base_bytes);
    item.extents = next(2);
    item.extents_start = at;
    at += item.extents * (index_bytes_ + offset_bytes_ + length_bytes_);
  }
}

std::vector<Box> HeifItems::PropertiesOf(int64_t id) const {
  std::vector<Box> boxes;
  for (const uint16_t place : ItemOf(id).properties) boxes.push_back(properties_[place]);
  return boxes;
}

std::optional<int64_t> HeifItems::AlphaOf(int64_t id) const {
  const auto marks_alpha = [&](uint16_t place) {
    const Box& box = properties_[place];
    return box.type == "auxC" &&
           (file_.Matches(box.start + 4, "urn:mpeg:hevc:2015:auxid:1") ||
            file_.Matches(box.start + 4, "urn:mpeg:mpegB:cicp:systems:auxiliary:alpha"));
  };
  for (const int64_t auxiliary : ItemOf(id).auxiliaries) {
    if (std::ranges::any_of(ItemOf(auxiliary).properties, marks_alpha)) return auxiliary;
  }
  return std::nullopt;
}

absl::StatusOr<std::string> HeifItems::DataOf(int64_t id, std::string_view bytes) const {
  const Item& item = ItemOf(id);
  if (item.method != 0 && item.method != 1)
    return DataLoss("a picture that lies in another item or file is not supported");
  const int64_t start = item.method == 0 ? 0 : inner_data_.start;
  const int64_t end =
      item.method == 0 ? std::ssize(bytes) : std::min<int64_t>(inner_data_.end, std::ssize(bytes));
  std::string data;
  int64_t at = item.extents_start;
  for (int64_t left = item.extents; left > 0; --left, at += length_bytes_) {
    const int64_t offset = start + item.base + file_.Big(at + index_bytes_, offset_bytes_);
    at += index_bytes_ + offset_bytes_;
    const int64_t stated = file_.Big(at, length_bytes_);
    const int64_t length = stated == 0 ? end - offset : stated;
    if (offset > end || length > end - offset || std::ssize(data) + length > std::ssize(bytes))
      return DataLoss("the file is cut short");
    data += bytes.substr(offset, length);
  }
  if (data.empty()) return DataLoss("the file does not say where its picture lies");
  return data;
}

}  // namespace framefeed::internal

#include "framefeed/decode/codecs/heif_header.h"

#include <cmath>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "framefeed/core/limits.h"
#include "framefeed/io/iso_boxes.h"

namespace framefeed::internal {
namespace {

struct Properties {
  std::vector<Box> all;
  std::vector<Box> of_main_item;
};

Properties PropertiesIn(FieldReader& file) {
  const Box meta = FindBox(file, 0, file.size(), "meta");
  const Box primary = FindBox(file, meta.start + 4, meta.end, "pitm");
  const int64_t main_item = file.Big(primary.start + 4, file.Byte(primary.start) == 0 ? 2 : 4);
  const Box properties = FindBox(file, meta.start + 4, meta.end, "iprp");
  const Box container = FindBox(file, properties.start, properties.end, "ipco");
  const std::vector<Box> all = BoxesIn(file, container.start, container.end);
  const Box links = FindBox(file, properties.start, properties.end, "ipma");
  const int id_bytes = file.Byte(links.start) == 0 ? 2 : 4;
  const int link_bytes = 1 + (file.Byte(links.start + 3) & 1);
  std::vector<Box> found;
  for (int64_t at = links.start + 8; at < links.end && file.ok() && found.empty();) {
    const bool wanted = file.Big(at, id_bytes) == main_item;
    at += id_bytes + 1;
    for (int left = file.Byte(at - 1); left > 0; --left, at += link_bytes) {
      const int64_t number = file.Big(at, link_bytes) & (link_bytes == 1 ? 0x7F : 0x7FFF);
      if (wanted && number >= 1 && number <= std::ssize(all)) found.push_back(all[number - 1]);
    }
  }
  return {all, found};
}

// A clean aperture has a width, a height, and the shifts of its centre, each as a fraction.
std::optional<Rect> CropOf(FieldReader& file, const Box& aperture, const ImageHeader& whole) {
  const auto fraction = [&](int64_t number) {
    const int64_t at = aperture.start + 8 * number;
    return static_cast<int32_t>(file.Big(at, 4)) / static_cast<double>(file.Big(at + 4, 4));
  };
  const double width = std::round(fraction(0));
  const double height = std::round(fraction(1));
  const auto spare_x = static_cast<double>(whole.width) - width;
  const auto spare_y = static_cast<double>(whole.height) - height;
  const double left = std::floor(spare_x / 2 + fraction(2));
  const double top = std::floor(spare_y / 2 + fraction(3));
  const bool inside =
      width >= 1 && height >= 1 && left >= 0 && top >= 0 && left <= spare_x && top <= spare_y;
  if (!inside || whole.width > limits::kSide || whole.height > limits::kSide) return std::nullopt;
  return Rect{static_cast<int>(top), static_cast<int>(left), static_cast<int>(height),
              static_cast<int>(width)};
}

bool MarksAlpha(FieldReader& file, const Box& box) {
  return box.type == "auxC" &&
         (file.Matches(box.start + 4, "urn:mpeg:hevc:2015:auxid:1") ||
          file.Matches(box.start + 4, "urn:mpeg:mpegB:cicp:systems:auxiliary:alpha"));
}

}  // namespace

std::optional<HeifKind> HeifKindOf(std::string_view start) {
  if (start.size() < 16 || start.substr(4, 4) != "ftyp") return std::nullopt;
  const auto has = [&](std::string_view brand) { return absl::StrContains(start, brand); };
  if (has("avif") || has("avis")) return HeifKind::kAvif;
  if (has("heic") || has("heix") || has("heim") || has("heis")) return HeifKind::kHeic;
  return std::nullopt;
}

HeifHeader ReadHeifHeader(FieldReader& file) {
  const Properties properties = PropertiesIn(file);
  HeifHeader header;
  std::optional<Box> aperture;
  int quarter_turns = 0;  // Anticlockwise, before any mirroring.
  int mirror = 0;         // None, top to bottom, or left to right.
  for (const Box& box : properties.of_main_item) {
    if (box.type == "ispe") header.image = {file.Big(box.start + 8, 4), file.Big(box.start + 4, 4)};
    if (box.type == "clap") aperture = box;
    if (box.type == "irot") quarter_turns = file.Byte(box.start) & 3;
    if (box.type == "imir") mirror = 1 + (file.Byte(box.start) & 1);
    if (box.type == "av1C" && (file.Byte(box.start + 2) & 0x20) != 0) header.has_12_bits = true;
    if (box.type == "pixi" && file.Byte(box.start + 5) == 12) header.has_12_bits = true;
    if (box.type == "colr" && file.Matches(box.start, "nclx"))
      header.colors = {static_cast<int>(file.Big(box.start + 8, 2)),
                       (file.Byte(box.start + 10) & 0x80) != 0};
  }
  if (aperture) header.crop = CropOf(file, *aperture, header.image);
  for (const Box& box : properties.all)
    header.has_alpha = header.has_alpha || MarksAlpha(file, box);
  constexpr int kExifNumbers[4][3] = {{1, 4, 2}, {8, 5, 7}, {3, 2, 4}, {6, 7, 5}};
  header.image.orientation = kExifNumbers[quarter_turns][mirror];
  return header;
}

}  // namespace framefeed::internal

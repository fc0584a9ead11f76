#include "framefeed/decode/codecs/other_headers.h"

#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "framefeed/core/status.h"
#include "framefeed/decode/codecs/tiff_directory.h"

namespace framefeed::internal {

namespace {

OtherHeader ReadWebp(FieldReader& file) {
  if (file.Matches(12, "VP8 ")) return {{file.Little(28, 2) & 0x3FFF, file.Little(26, 2) & 0x3FFF}};
  if (file.Matches(12, "VP8L")) {
    const int64_t sides = file.Little(21, 4);
    return {{(sides >> 14 & 0x3FFF) + 1, (sides & 0x3FFF) + 1}};
  }
  OtherHeader header = {{file.Little(27, 3) + 1, file.Little(24, 3) + 1}};
  const bool has_exif = (file.Byte(20) & 8) != 0;
  for (int64_t at = 12; has_exif && file.ok() && at + 8 <= file.size();
       at += 8 + (file.Little(at + 4, 4) + 1) / 2 * 2) {
    if (file.Matches(at, "EXIF")) header.image.orientation = ExifOrientation(file, at + 8);
  }
  return header;
}

OtherHeader ReadTiff(FieldReader& file) {
  const auto field = [&](int tag) { return FindTiffField(file, 0, tag).value_or(TiffField()); };
  const TiffField extra = field(TiffField::kExtraSamples);
  OtherHeader header = {.image = {field(TiffField::kHeight).value, field(TiffField::kWidth).value},
                        .premultiplied = extra.value == 1,
                        .extra_samples = extra.value == 2 ? extra.low_byte : 0};
  // OpenCV turns a TIFF upright by itself.
  if (ExifOrientation(file, 0) >= 5) std::swap(header.image.height, header.image.width);
  return header;
}

OtherHeader ReadBmp(FieldReader& file) {
  if (file.Little(14, 4) == 12) return {{file.Little(20, 2), file.Little(18, 2)}};
  // A negative height means that the rows are stored from the top.
  return {{std::abs(int64_t{static_cast<int32_t>(file.Little(22, 4))}), file.Little(18, 4)}};
}

OtherHeader ReadGif(FieldReader& file) {
  OtherHeader header = {{file.Little(8, 2), file.Little(6, 2)}};
  const int flags = file.Byte(10);
  // The extensions before the first frame.
  for (int64_t at = 13 + ((flags & 0x80) != 0 ? 6 << (flags & 7) : 0); file.Byte(at) == '!'; ++at) {
    if (file.Byte(at + 1) == 0xF9) header.transparency_flag = at + 3;
    for (at += 2; file.Byte(at) != 0;) at += 1 + file.Byte(at);
  }
  return header;
}

struct Box {
  std::string type;
  int64_t start = 0;  // Of its content.
  int64_t end = 0;
};

std::vector<Box> BoxesIn(FieldReader& file, int64_t start, int64_t end) {
  constexpr size_t kMost = 1 << 15;  // Properties are numbered in 15 bits.
  std::vector<Box> boxes;
  while (start + 8 <= end && file.ok() && boxes.size() < kMost) {
    int64_t length = file.Big(start, 4);
    const int head = length == 1 ? 16 : 8;
    if (length == 1) length = file.Big(start + 8, 8);
    if (length < head) length = end - start;
    boxes.push_back({file.Text(start + 4, 4), start + head, start + length});
    start += length;
  }
  return boxes;
}

Box FindBox(FieldReader& file, int64_t start, int64_t end, std::string_view type) {
  for (const Box& box : BoxesIn(file, start, end)) {
    if (box.type == type) return box;
  }
  return {};
}

std::vector<Box> PropertiesOfMainItem(FieldReader& file) {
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
  return found;
}

OtherHeader ReadAvif(FieldReader& file) {
  OtherHeader header = {.deep_bits = 10};
  int quarter_turns = 0;  // Anticlockwise, before any mirroring.
  int mirror = 0;         // None, top to bottom, or left to right.
  for (const Box& box : PropertiesOfMainItem(file)) {
    if (box.type == "ispe") header.image = {file.Big(box.start + 8, 4), file.Big(box.start + 4, 4)};
    if (box.type == "irot") quarter_turns = file.Byte(box.start) & 3;
    if (box.type == "imir") mirror = 1 + (file.Byte(box.start) & 1);
    if (box.type == "av1C" && (file.Byte(box.start + 2) & 0x20) != 0) header.deep_bits = 12;
    if (box.type == "pixi" && file.Byte(box.start + 5) == 12) header.deep_bits = 12;
  }
  constexpr int kExifNumbers[4][3] = {{1, 4, 2}, {8, 5, 7}, {3, 2, 4}, {6, 7, 5}};
  header.image.orientation = kExifNumbers[quarter_turns][mirror];
  return header;
}

}  // namespace

std::optional<OtherFormat> RecognizeOtherFormat(std::string_view start) {
  using namespace std::string_view_literals;
  if (start.size() < 16) return std::nullopt;
  if (start.starts_with("RIFF") && start.substr(8, 4) == "WEBP") return OtherFormat::kWebp;
  for (const std::string_view signature : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
    if (start.starts_with(signature)) return OtherFormat::kTiff;
  }
  if (start.starts_with("BM")) return OtherFormat::kBmp;
  if (start.starts_with("GIF8")) return OtherFormat::kGif;
  if (start.substr(4, 4) == "ftyp" &&
      (start.find("avif") != start.npos || start.find("avis") != start.npos))
    return OtherFormat::kAvif;
  return std::nullopt;
}

absl::StatusOr<OtherHeader> ReadOtherHeader(const ByteSource& source) {
  FieldReader file(source);
  const std::optional<OtherFormat> format = RecognizeOtherFormat(file.Text(
      0, static_cast<int>(std::min<int64_t>(file.size(), ImageDecoder::kSignatureBytes))));
  if (!format) return file.Refusal("its format changed after it was opened");
  constexpr OtherHeader (*kReaders[])(FieldReader&) = {ReadWebp, ReadTiff, ReadBmp, ReadGif,
                                                       ReadAvif};
  const OtherHeader header = kReaders[static_cast<int>(*format)](file);
  FF_RETURN_IF_ERROR(file.status());
  return header;
}

}  // namespace framefeed::internal

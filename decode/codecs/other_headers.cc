#include "framefeed/decode/codecs/other_headers.h"

#include <string>

#include "framefeed/core/status.h"
#include "framefeed/decode/codecs/heif_header.h"
#include "framefeed/decode/codecs/orientation_tags.h"

namespace framefeed::internal {

namespace {

OtherHeader ReadWebp(FieldReader& file) {
  if (file.Matches(12, "VP8 ")) return {{file.Little(28, 2) & 0x3FFF, file.Little(26, 2) & 0x3FFF}};
  if (file.Matches(12, "VP8L")) {
    const int64_t sides = file.Little(21, 4);
    return {{(sides >> 14 & 0x3FFF) + 1, (sides & 0x3FFF) + 1}};
  }
  OtherHeader header = {{file.Little(27, 3) + 1, file.Little(24, 3) + 1}};
  const bool has_metadata = (file.Byte(20) & 0xC) != 0;
  OrientationTags tags;
  for (int64_t at = 12; has_metadata && file.ok() && at + 8 <= file.size();
       at += 8 + (file.Little(at + 4, 4) + 1) / 2 * 2) {
    if (file.Matches(at, "EXIF")) tags.exif_start = at + 8;
    if (file.Matches(at, "XMP ")) {
      tags.xmp_start = at + 8;
      tags.xmp_size = file.Little(at + 4, 4);
    }
  }
  tags.ReadInto(header.image, file);
  return header;
}

OtherHeader ReadGif(FieldReader& file) { return {{file.Little(8, 2), file.Little(6, 2)}}; }

OtherHeader ReadAvif(FieldReader& file) {
  const HeifItems items(file);
  const HeifHeader heif = ReadHeifHeader(items, items.main());
  if (heif.coded != Size()) file.Fail(CheckFrameSize(heif.coded.height, heif.coded.width));
  return {.image = {heif.crop.height, heif.crop.width, heif.orientation},
          .deep_bits = heif.has_12_bits ? 12 : 10,
          .crop = heif.crop};
}

}  // namespace

std::optional<OtherFormat> RecognizeOtherFormat(std::string_view start) {
  if (start.size() < 16) return std::nullopt;
  if (start.starts_with("RIFF") && start.substr(8, 4) == "WEBP") return OtherFormat::kWebp;
  if (start.starts_with("GIF8")) return OtherFormat::kGif;
  if (HeifKindOf(start) == HeifKind::kAvif) return OtherFormat::kAvif;
  return std::nullopt;
}

absl::StatusOr<OtherHeader> ReadOtherHeader(const ByteSource& source) {
  FieldReader file(source);
  const std::optional<OtherFormat> format = RecognizeOtherFormat(file.Text(
      0, static_cast<int>(std::min<int64_t>(file.size(), ImageDecoder::kSignatureBytes))));
  if (!format) return file.Refusal("its format changed after it was opened");
  constexpr OtherHeader (*kReaders[])(FieldReader&) = {ReadWebp, ReadGif, ReadAvif};
  const OtherHeader header = kReaders[static_cast<int>(*format)](file);
  FF_RETURN_IF_ERROR(file.status());
  return header;
}

}  // namespace framefeed::internal

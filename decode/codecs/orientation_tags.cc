#include "framefeed/decode/codecs/orientation_tags.h"

#include <algorithm>
#include <string>

#include "absl/strings/strip.h"
#include "framefeed/decode/codecs/tiff_directory.h"

namespace framefeed::internal {
namespace {

// An editor's history can make XMP data huge. The picture's own properties come before that.
constexpr int64_t kXmpBytesRead = 64 << 10;

std::optional<int64_t> ExifOrientation(FieldReader& whole, int64_t start) {
  FieldReader file(whole.source());
  if (file.Matches(start, {"Exif\0\0", 6})) start += 6;
  const std::optional<TiffField> field = FindTiffField(file, start, TiffField::kOrientation);
  if (!absl::IsDataLoss(file.status())) whole.Fail(file.status());
  return field ? std::optional(field->value) : std::nullopt;
}

std::optional<int64_t> XmpOrientation(FieldReader& file, int64_t start, int64_t size) {
  std::string text(std::min(size, kXmpBytesRead), '\0');
  file.Fail(file.source().ReadAt(start, std::as_writable_bytes(std::span(text))).status());
  constexpr std::string_view kName = "tiff:Orientation";
  const size_t found = text.find(kName);
  if (found == text.npos) return std::nullopt;
  // It is an attribute or an element.
  const size_t digit = text.find_first_not_of("=\"'> \r\n", found + kName.size());
  return digit == text.npos ? std::nullopt : std::optional<int64_t>(text[digit] - '0');
}

}  // namespace

void OrientationTags::ReadInto(ImageHeader& header, FieldReader& file) const {
  std::optional<int64_t> number = exif_start ? ExifOrientation(file, *exif_start) : std::nullopt;
  if (!number && xmp_size > 0 && xmp_start < file.size()) {
    number = XmpOrientation(file, xmp_start, xmp_size);
    if (number) header.oriented_by = ImageHeader::OrientedBy::kXmp;
  }
  if (number >= 1 && number <= 8) header.orientation = static_cast<int>(*number);
}

}  // namespace framefeed::internal

#include "framefeed/io/formats/zip_archive.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/io/formats/field_reader.h"
#include "zlib.h"

namespace framefeed::internal {

namespace {

constexpr int64_t kSeeZip64 = 0xFFFFFFFF;

// Numbers too large for a directory entry follow it, in an extra field of type 1.
void ReadWideNumbers(FieldReader& file, int64_t at, int64_t end, ZipArchive::Member& member) {
  for (; at + 4 <= end && file.ok(); at += 4 + file.Little(at + 2, 2)) {
    if (file.Little(at, 2) != 1) continue;
    int64_t next = at + 4;
    for (int64_t* number : {&member.bytes, &member.stored_bytes, &member.header}) {
      if (*number == kSeeZip64) *number = file.Little(std::exchange(next, next + 8), 8);
    }
  }
}

absl::StatusOr<std::string> Inflate(std::string stored, int64_t bytes) {
  std::string content(bytes, '\0');
  z_stream stream = {.next_in = reinterpret_cast<Bytef*>(stored.data()),
                     .avail_in = static_cast<uInt>(stored.size()),
                     .next_out = reinterpret_cast<Bytef*>(content.data()),
                     .avail_out = static_cast<uInt>(bytes)};
  const bool done =
      inflateInit2(&stream, -MAX_WBITS) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  if (!done) return DataLoss("its compressed data is damaged");
  return content;
}

}  // namespace

absl::StatusOr<ZipArchive> ZipArchive::Open(std::shared_ptr<const ByteSource> source) {
  FieldReader file(*source);
  // The last record may be followed by a comment of up to 64 KiB.
  int64_t last = -1;
  for (int64_t at = std::max<int64_t>(file.size() - 22 - 0xFFFF, 0); at + 22 <= file.size(); ++at) {
    if (file.Byte(at) == 'P' && file.Matches(at, "PK\5\6")) last = at;
  }
  if (last < 0) return file.Refusal("it is not a ZIP archive, or is cut short");
  const bool wide = last >= 20 && file.Matches(last - 20, "PK\6\7");
  ZipArchive archive;
  for (int64_t at = wide ? file.Little(file.Little(last - 12, 8) + 48, 8)
                         : file.Little(last + 16, 4);
       file.Matches(at, "PK\1\2");) {
    const int64_t extra = at + 46 + file.Little(at + 28, 2);
    const int64_t comment = extra + file.Little(at + 30, 2);
    Member member = {.name = file.Text(at + 46, static_cast<int>(extra - at - 46)),
                     .header = file.Little(at + 42, 4),
                     .stored_bytes = file.Little(at + 20, 4),
                     .bytes = file.Little(at + 24, 4),
                     .checksum = static_cast<uint32_t>(file.Little(at + 16, 4)),
                     .method = static_cast<int>(file.Little(at + 10, 2))};
    ReadWideNumbers(file, extra, comment, member);
    archive.members_.push_back(std::move(member));
    at = comment + file.Little(at + 32, 2);
  }
  FF_RETURN_IF_ERROR(file.status());
  archive.source_ = std::move(source);
  return archive;
}

absl::StatusOr<std::string> ZipArchive::Read(const Member& member, int64_t limit) const {
  if (std::max(member.bytes, member.stored_bytes) > limit)
    return LimitExceeded("it is larger than the limit of ", limit, " bytes");
  if (member.method != 0 && member.method != Z_DEFLATED)
    return DataLoss("it is compressed by another method than deflate");
  FieldReader file(*source_);
  const int64_t start =
      member.header + 30 + file.Little(member.header + 26, 2) + file.Little(member.header + 28, 2);
  FF_RETURN_IF_ERROR(file.status());
  std::string content(member.stored_bytes, '\0');
  FF_RETURN_IF_ERROR(source_->ReadAt(start, std::as_writable_bytes(std::span(content))).status());
  if (member.method == Z_DEFLATED) {
    FF_ASSIGN_OR_RETURN(content, Inflate(std::move(content), member.bytes));
  }
  if (crc32_z(0, reinterpret_cast<const Bytef*>(content.data()), content.size()) != member.checksum)
    return DataLoss("its checksum is wrong");
  return content;
}

}  // namespace framefeed::internal

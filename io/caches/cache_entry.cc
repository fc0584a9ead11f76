#include "framefeed/io/caches/cache_entry.h"

#include <cstring>
#include <utility>

#include "absl/strings/str_cat.h"
#include "framefeed/core/random.h"
#include "framefeed/io/caches/byte_fields.h"
#include "framefeed/io/caches/cache_files.h"
#include "framefeed/io/cell_path.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {
namespace {

// It takes eight bytes at a time, since it also hashes whole images.
Random Hashed(Random hash, std::string_view text) {
  for (size_t at = 0; at < text.size(); at += 8) {
    uint64_t word = 0;
    text.copy(reinterpret_cast<char*>(&word), sizeof(word), at);
    hash = hash.Derive(word);
  }
  return hash.Derive(text.size());
}

std::optional<std::string> IdentityOfContent(const ByteSource& source) {
  constexpr int64_t kMostBytesHashed = 64 << 20;
  const bool is_remote = IsUrl(source.name()) && !source.name().starts_with(kHostTablePrefix);
  if (is_remote || source.size() > kMostBytesHashed) return std::nullopt;
  std::string bytes(source.size(), '\0');
  if (source.ReadAt(0, std::as_writable_bytes(std::span(bytes))).value_or(-1) != source.size())
    return std::nullopt;
  return absl::StrCat("bytes ", bytes.size(), " ", Hashed(Random(0), bytes).Bits(), " ",
                      ChecksumOf(BytesOfText(bytes)));
}

}  // namespace

std::optional<CacheKey> CacheKey::Of(const ByteSource& source, std::string maker) {
  const std::string identity = source.identity();
  if (identity.empty()) {
    const std::optional<std::string> content = IdentityOfContent(source);
    return content ? std::optional(CacheKey{.file = *content, .maker = std::move(maker)})
                   : std::nullopt;
  }
  const std::string file = source.file_identity();
  return CacheKey{file, source.version(), std::move(maker),
                  identity.starts_with(file) ? identity.substr(file.size()) : identity};
}

CacheKey CacheKey::With(std::string_view words) const {
  return {file, version, maker, absl::StrCat(name, " ", words)};
}

// It is odd, and so never the log's key for a sweep.
uint64_t CacheKey::place_hash() const { return Hashed(Hashed(Random(0), file), name).Bits() | 1; }

uint64_t CacheKey::file_hash() const { return Hashed(Hashed(Random(0), file), version).Bits(); }

// A header is its checksum, and then the text of its other fields.
int64_t EntryHeader::SizeClaimedBy(std::string_view start) {
  uint32_t checksum = 0;
  uint32_t length = 0;
  FieldParser{start}(checksum, length);
  return int64_t{sizeof(checksum) + sizeof(length)} + length;
}

std::optional<EntryHeader> EntryHeader::Parse(std::string_view start) {
  uint32_t checksum = 0;
  std::string_view fields;
  FieldParser{start}(checksum, fields);
  if (fields.empty() || ChecksumOf(BytesOfText(fields)) != checksum) return std::nullopt;
  EntryHeader header;
  FieldParser parse(fields);
  parse(header.key.file, header.key.version, header.key.maker, header.key.name, header.written);
  while (parse.ok() && !parse.rest().empty()) {
    Part& part = header.parts.emplace_back();
    parse(part.size, part.checksum);
  }
  return parse.ok() ? std::optional(std::move(header)) : std::nullopt;
}

std::string EntryHeader::Serialize() const {
  FieldWriter fields;
  fields(key.file, key.version, key.maker, key.name, written);
  for (const Part& part : parts) fields(part.size, part.checksum);
  FieldWriter header;
  header(ChecksumOf(BytesOfText(fields.bytes)), fields.bytes);
  return header.bytes;
}

}  // namespace framefeed::internal

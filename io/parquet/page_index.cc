#include "framefeed/io/parquet/page_index.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "absl/functional/function_ref.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/io/caches/byte_fields.h"
#include "framefeed/io/parquet/parquet_limits.h"
#include "framefeed/io/parquet/run_lengths.h"
#include "framefeed/io/parquet/snappy.h"
#include "framefeed/io/parquet/thrift_reader.h"

namespace framefeed::internal {
namespace {

// The numbers here are those of parquet.thrift.
enum PageType { kDataPage = 0, kDictionaryPage = 2, kDataPageV2 = 3 };
enum Encoding { kPlain = 0, kPlainDictionary = 2, kRle = 3, kRleDictionary = 8 };

struct PageHeader {
  int64_t end() const { return body.start + body.stored_bytes; }

  int64_t type = kDataPage;
  int64_t values = 0;  // With the nulls.
  int64_t encoding = kPlain;
  int64_t level_encoding = kRle;
  // In version 2 the levels are not compressed, and the values need not be.
  int64_t level_bytes = 0;
  bool is_compressed = true;
  PageBody body;
};

absl::StatusOr<PageHeader> ReadHeader(const ByteSource& file, int64_t start, int64_t end) {
  ThriftReader in(file, start, end);
  PageHeader header;
  in.Struct([&](int field) {
    if (field == 1) header.type = in.Number();
    if (field == 2) header.body.plain_bytes = in.Number();
    if (field == 3) header.body.stored_bytes = in.Number();
    const bool is_first_version = field == 5;
    const bool is_second_version = field == 8;
    if (!is_first_version && !is_second_version && field != 7) return;
    in.Struct([&](int part) {
      if (part == 1) header.values = in.Number();
      if (part == (is_second_version ? 4 : 2)) header.encoding = in.Number();
      if (is_first_version && part == 3) header.level_encoding = in.Number();
      if (is_second_version && part == 5) header.level_bytes = in.Number();
      if (is_second_version && part == 7) header.is_compressed = in.Flag();
    });
  });
  FF_RETURN_IF_ERROR(in.status());
  header.body.start = in.offset();
  const PageBody& body = header.body;
  if (header.end() > std::min(end, file.size()) ||
      std::max(body.plain_bytes, body.stored_bytes) > INT32_MAX ||
      header.level_bytes > std::min(body.plain_bytes, body.stored_bytes))
    return DamagedPage();
  if (header.values > limits::kParquetPageValues)
    return LimitExceeded("a page is beyond the limit of ", limits::kParquetPageValues, " values");
  return header;
}

// OffsetIndex, which lists the pages that are no dictionary.
absl::Status ReadPageList(const ByteSource& file, const ParquetChunk& chunk, PageList& pages) {
  ThriftReader in(file, chunk.page_list_start, chunk.page_list_start + chunk.page_list_bytes);
  in.Struct([&](int field) {
    if (field != 1) return;
    in.List([&] {
      PagePlace& page = pages.data.emplace_back();
      in.Struct([&](int part) {
        if (part == 1) page.start = in.Number();
        if (part == 2) page.bytes = in.Number();
        if (part == 3) page.first_row = in.Number();
      });
      if (page.bytes == 0) in.Refuse();
    });
  });
  if (!pages.data.empty() && pages.data[0].start > chunk.start)
    pages.dictionary = {chunk.start, pages.data[0].start - chunk.start};
  return in.status();
}

absl::Status WalkPages(const ByteSource& file, const ParquetChunk& chunk, PageList& pages) {
  const int64_t end = chunk.start + chunk.stored_bytes;
  for (int64_t start = chunk.start, row = 0; start < end;) {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    FF_ASSIGN_OR_RETURN(const PageHeader header, ReadHeader(file, start, end));
    const PagePlace place = {start, header.end() - start, row};
    if (header.type == kDictionaryPage) pages.dictionary = place;
    if ((header.type == kDataPage || header.type == kDataPageV2) && header.values > 0) {
      pages.data.push_back(place);
      row += header.values;
    }
    start = header.end();
  }
  return absl::OkStatus();
}

bool IsSound(const PageList& pages) {
  const auto is_sound = [](const PagePlace& page) {
    return page.start >= 0 && page.bytes >= 0 && page.bytes <= INT64_MAX - page.start;
  };
  return !pages.data.empty() && pages.data[0].first_row == 0 && is_sound(pages.dictionary) &&
         std::ranges::all_of(pages.data, is_sound) &&
         std::ranges::is_sorted(pages.data, {}, &PagePlace::first_row);
}

// Takes a page's fields from its body, front to back.
class BodyCursor {
 public:
  using Read = absl::FunctionRef<absl::Status(int64_t offset, std::span<char> bytes)>;

  BodyCursor(Read read, int64_t size) : read_(read), size_(size) {}

  int64_t rest() const { return size_ - offset_; }

  absl::StatusOr<std::string> Bytes(int64_t count) {
    // The runs of a page's values take at most five bytes for each.
    if (count > std::min(rest(), 8 * limits::kParquetPageValues)) return DamagedPage();
    std::string bytes(count, '\0');
    FF_RETURN_IF_ERROR(read_(std::exchange(offset_, offset_ + count), bytes));
    return bytes;
  }

  absl::StatusOr<uint32_t> Length() {
    uint32_t length = 0;
    FF_ASSIGN_OR_RETURN(const std::string bytes, Bytes(sizeof(length)));
    std::memcpy(&length, bytes.data(), sizeof(length));
    if (length > rest()) return DamagedPage();
    return length;
  }

  // Passes over bytes that follow their length.
  absl::StatusOr<PageIndex::Value> PlainValue() {
    FF_ASSIGN_OR_RETURN(const uint32_t size, Length());
    return PageIndex::Value{static_cast<uint32_t>(std::exchange(offset_, offset_ + size)), size};
  }

 private:
  Read read_;
  int64_t size_;
  int64_t offset_ = 0;
};

// `levels` are those that lie before the body, in version 2.
absl::Status FindValues(const PageHeader& header, std::string levels, int definition_level,
                        BodyCursor::Read read, PageIndex& index) {
  BodyCursor body(read, index.body.plain_bytes);
  if (header.type == kDictionaryPage) definition_level = 0;
  if (header.type == kDataPage && definition_level > 0) {
    FF_ASSIGN_OR_RETURN(const uint32_t length, body.Length());
    FF_ASSIGN_OR_RETURN(levels, body.Bytes(length));
  }
  const auto present = static_cast<uint32_t>(definition_level);
  const std::optional<std::vector<uint32_t>> defined =
      present == 0 ? std::vector<uint32_t>(header.values)
                   : DecodeRunLengths(levels, std::bit_width(present), header.values);
  if (!defined) return DamagedPage();

  std::optional<std::vector<uint32_t>> numbers;
  if (const int64_t count = std::ranges::count(*defined, present);
      index.refers_to_dictionary && count > 0) {
    // The first byte says how many bits each number has.
    FF_ASSIGN_OR_RETURN(const std::string runs, body.Bytes(std::max<int64_t>(body.rest(), 1)));
    numbers =
        DecodeRunLengths(std::string_view(runs).substr(1), static_cast<uint8_t>(runs[0]), count);
    if (!numbers) return DamagedPage();
  }
  index.values.assign(header.values, {});
  for (int64_t row = 0, next = 0; row < header.values; ++row) {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    if ((*defined)[row] != present) continue;
    if (numbers) {
      index.values[row].offset = (*numbers)[next++];
    } else {
      FF_ASSIGN_OR_RETURN(index.values[row], body.PlainValue());
    }
  }
  return absl::OkStatus();
}

template <typename Item>
std::string_view BytesOf(const std::vector<Item>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

template <typename Item>
std::vector<Item> ItemsIn(std::string_view bytes) {
  std::vector<Item> items(bytes.size() / sizeof(Item));
  bytes.copy(reinterpret_cast<char*>(items.data()), items.size() * sizeof(Item));
  return items;
}

// What an index takes in a cache besides its items.
constexpr int64_t kEntryBytes = 256;

}  // namespace

absl::StatusOr<PageList> PageList::Scan(const ByteSource& file, const ParquetChunk& chunk) {
  PageList pages;
  FF_RETURN_IF_ERROR(chunk.page_list_bytes > 0 ? ReadPageList(file, chunk, pages)
                                               : WalkPages(file, chunk, pages));
  if (!IsSound(pages)) return DamagedPage();
  return pages;
}

std::string PageList::Serialize() const {
  FieldWriter write;
  write(dictionary.start, dictionary.bytes, BytesOf(data));
  return std::move(write.bytes);
}

std::optional<PageList> PageList::Parse(std::string_view saved) {
  PageList pages;
  std::string_view data;
  FieldParser parse(saved);
  parse(pages.dictionary.start, pages.dictionary.bytes, data);
  pages.data = ItemsIn<PagePlace>(data);
  if (!parse.ok() || !IsSound(pages)) return std::nullopt;
  return pages;
}

int64_t PageList::bytes() const { return kEntryBytes + std::ssize(BytesOf(data)); }

absl::StatusOr<PageIndex> PageIndex::Scan(const KeyedFile& file, const PagePlace& place,
                                          ParquetCodec codec, int definition_level) {
  // One request then serves for the header, the lengths and the first sample.
  constexpr int64_t kLargestFetchedWhole = 4 << 20;
  const ByteSource& source = *file.source;
  if (place.bytes <= kLargestFetchedWhole) source.WillRead(place.start, place.bytes);
  FF_ASSIGN_OR_RETURN(const PageHeader header,
                      ReadHeader(source, place.start, place.start + place.bytes));
  PageIndex index = {.body = {.start = header.body.start + header.level_bytes,
                              .stored_bytes = header.body.stored_bytes - header.level_bytes,
                              .plain_bytes = header.body.plain_bytes - header.level_bytes,
                              .codec = header.is_compressed ? codec : ParquetCodec::kNone},
                     .refers_to_dictionary =
                         header.type != kDictionaryPage && (header.encoding == kPlainDictionary ||
                                                            header.encoding == kRleDictionary)};
  const bool is_known =
      header.type == kDictionaryPage || index.refers_to_dictionary || header.encoding == kPlain;
  const bool is_too_long =
      index.body.codec == ParquetCodec::kNone && index.body.plain_bytes > index.body.stored_bytes;
  if (!is_known || is_too_long || (definition_level > 0 && header.level_encoding != kRle))
    return DamagedPage();
  std::string levels(header.level_bytes, '\0');
  FF_RETURN_IF_ERROR(
      source.ReadAt(header.body.start, std::as_writable_bytes(std::span(levels))).status());

  if (index.body.codec == ParquetCodec::kSnappy) {
    SnappyScanner scanner(source, index.body);
    const auto scan = [&]() -> absl::Status {
      FF_RETURN_IF_ERROR(FindValues(
          header, levels, definition_level,
          [&](int64_t offset, std::span<char> bytes) { return scanner.Read(offset, bytes); },
          index));
      FF_ASSIGN_OR_RETURN(index.body.block_starts, scanner.Finish());
      return absl::OkStatus();
    };
    const absl::Status status = scan();
    if (status.ok()) return index;
    if (!scanner.has_failed()) return status;
  }
  std::shared_ptr<const PageBuffer> whole;
  if (!index.body.is_read_in_place() && index.body.plain_bytes > 0) {
    FF_ASSIGN_OR_RETURN(whole, DecompressPage(file, index.body));
  }
  const auto read = [&](int64_t offset, std::span<char> bytes) {
    if (!whole) return ReadPage(file, index.body, offset, bytes);
    whole->view().copy(bytes.data(), bytes.size(), offset);
    return absl::OkStatus();
  };
  FF_RETURN_IF_ERROR(FindValues(header, levels, definition_level, read, index));
  return index;
}

std::string PageIndex::Serialize() const {
  FieldWriter write;
  write(body.start, body.stored_bytes, body.plain_bytes, body.codec, refers_to_dictionary,
        BytesOf(body.block_starts), BytesOf(values));
  return std::move(write.bytes);
}

std::optional<PageIndex> PageIndex::Parse(std::string_view saved) {
  PageIndex index;
  PageBody& body = index.body;
  std::string_view block_starts;
  std::string_view values;
  FieldParser parse(saved);
  parse(body.start, body.stored_bytes, body.plain_bytes, body.codec, index.refers_to_dictionary,
        block_starts, values);
  body.block_starts = ItemsIn<uint32_t>(block_starts);
  index.values = ItemsIn<Value>(values);
  const auto is_size = [](int64_t bytes) { return bytes >= 0 && bytes <= INT32_MAX; };
  if (!parse.ok() || body.start < 0 || body.start > INT64_MAX / 2 || !is_size(body.stored_bytes) ||
      !is_size(body.plain_bytes) || !std::ranges::is_sorted(body.block_starts))
    return std::nullopt;
  const int64_t blocks = (body.plain_bytes + kSnappyBlockBytes - 1) / kSnappyBlockBytes;
  if (!body.block_starts.empty() && std::ssize(body.block_starts) != blocks + 1)
    return std::nullopt;
  return index;
}

int64_t PageIndex::bytes() const {
  return kEntryBytes + std::ssize(BytesOf(body.block_starts)) + std::ssize(BytesOf(values));
}

absl::StatusOr<PageSize> SizeOfFirstPage(const ByteSource& file, const ParquetChunk& chunk) {
  FF_ASSIGN_OR_RETURN(const PageHeader header,
                      ReadHeader(file, chunk.start, chunk.start + chunk.stored_bytes));
  return PageSize{header.values, header.body.stored_bytes};
}

}  // namespace framefeed::internal

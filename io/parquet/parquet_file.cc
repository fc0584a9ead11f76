#include "framefeed/io/parquet/parquet_file.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "framefeed/core/precondition.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text_hash.h"
#include "framefeed/core/threads/per_process.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/core/wall_clock.h"
#include "framefeed/io/caches/byte_fields.h"
#include "framefeed/io/caches/cache_files.h"
#include "framefeed/io/caches/disk_cache.h"
#include "framefeed/io/known_files.h"

namespace framefeed::internal {
namespace {

// Saved indexes of another version are made anew.
constexpr char kIndexVersion[] = "parquet 1";

class Cell final : public ByteSource {
 public:
  Cell(KeyedFile file, std::string file_identity, std::shared_ptr<const PageIndex> page,
       PageIndex::Value value, std::string name)
      : file_(std::move(file)),
        file_identity_(std::move(file_identity)),
        page_(std::move(page)),
        value_(value),
        name_(std::move(name)) {}

  const std::string& name() const override { return name_; }
  int64_t size() const override { return value_.size; }

  absl::StatusOr<int64_t> ReadAt(int64_t offset, std::span<std::byte> buffer) const override {
    FF_REQUIRE(offset >= 0);
    if (offset >= size()) return 0;
    const WorkScope reading(Work::kReading);
    const std::span bytes(reinterpret_cast<char*>(buffer.data()),
                          std::min<size_t>(buffer.size(), size() - offset));
    if (page_->body.is_read_in_place()) {
      FF_RETURN_IF_ERROR(ReadPage(file_, page_->body, value_.offset + offset, bytes));
    } else {
      FF_ASSIGN_OR_RETURN(const auto content, Content());
      content->copy(bytes.data(), bytes.size(), offset);
    }
    return std::ssize(bytes);
  }

  void WillRead(int64_t offset, int64_t count) const override {
    WillReadPage(*file_.source, page_->body, value_.offset + offset,
                 std::min(count, size() - offset));
  }

  std::string identity() const override {
    if (file_identity_.empty()) return "";
    return absl::StrCat(file_identity_, " at ", page_->body.start, "+", value_.offset);
  }
  std::string version() const override { return file_.source->version(); }
  std::string file_identity() const override { return file_identity_; }

 private:
  // A video is read in many pieces, and its page may leave the cache between them.
  absl::StatusOr<std::shared_ptr<const std::string>> Content() const {
    if (std::shared_ptr<const std::string> known = *content_.Lock()) return known;
    FF_ASSIGN_OR_RETURN(const auto page, DecompressPage(file_, page_->body));
    auto content =
        std::make_shared<const std::string>(page->view().substr(value_.offset, value_.size));
    *content_.Lock() = content;
    return content;
  }

  KeyedFile file_;
  std::string file_identity_;
  std::shared_ptr<const PageIndex> page_;
  PageIndex::Value value_;
  std::string name_;
  PerProcess<std::shared_ptr<const std::string>> content_;
};

const SharedCache& TablesOf(const Resources& resources) {
  static const auto* const recent = new SharedCache(/*budget=*/256 << 20);
  return resources.files ? resources.files->tables() : *recent;
}

absl::Status CheckChunk(const ParquetChunk& chunk) {
  using enum ParquetCodec;
  const ParquetCodec codec = chunk.codec;
  const bool is_known = codec == kNone || codec == kSnappy || codec == kGzip || codec == kZstd;
  if (is_known && !chunk.has_delta_encoding) return absl::OkStatus();
  return InvalidArgument("its files are stored ",
                         is_known ? "in a DELTA encoding" : "with LZ4, Brotli or LZO",
                         "; write it again with pyarrow's defaults, or with compression='none'");
}

// An index's bytes follow their checksum and the text that says what they describe.
std::string Sealed(const std::string& subject, const std::string& bytes) {
  FieldWriter write;
  write(subject, ChecksumOf(BytesOfText(bytes)));
  return write.bytes + bytes;
}

std::optional<std::string_view> Unsealed(std::string_view subject, std::string_view sealed) {
  std::string_view own_subject;
  uint32_t checksum = 0;
  FieldParser parse(sealed);
  parse(own_subject, checksum);
  if (!parse.ok() || own_subject != subject || checksum != ChecksumOf(BytesOfText(parse.rest())))
    return std::nullopt;
  return parse.rest();
}

}  // namespace

absl::StatusOr<ParquetFile> ParquetFile::Open(const std::string& location,
                                              std::shared_ptr<const ByteSource> source,
                                              const Resources& resources) {
  using Footer = absl::StatusOr<std::shared_ptr<const ParquetFooter>>;
  ParquetFile file;
  file.identity_ = source->identity();
  file.resources_ = resources;
  // Without a version, only a dataset may take the file to be the same as before.
  const std::string subject =
      file.identity_.empty()
          ? absl::StrCat(resources.files ? resources.files->since() : NanosecondsNow(), " ",
                         source->size(), " ", location)
          : absl::StrCat(source->version(), " ", file.identity_);
  file.file_ = {std::move(source), absl::StrCat(absl::Hex(StreamOfText(subject).Bits()))};
  const SharedCache& tables = TablesOf(resources);
  FF_ASSIGN_OR_RETURN(file.footer_, tables.Get("footer " + subject, [&]() -> Footer {
    FF_ASSIGN_OR_RETURN(ParquetFooter footer, ParquetFooter::Read(*file.source()));
    return std::make_shared<const ParquetFooter>(std::move(footer));
  }));
  if (!resources.files) return file;
  // A cell is known only by its row, so another file's cells would get this one's labels.
  FF_ASSIGN_OR_RETURN(const auto first, tables.Get("first footer " + location,
                                                   [&]() -> Footer { return file.footer_; }));
  if (first->layout_hash != file.footer_->layout_hash)
    return Unavailable("it was replaced after its rows were listed; open the dataset again");
  return file;
}

// The folder of indexes has a file for each, so it gets only those that are slow to make.
template <typename Index, typename Scan>
absl::StatusOr<std::shared_ptr<const Index>> ParquetFile::Remembered(const std::string& name,
                                                                     bool is_slow,
                                                                     const Scan& scan) const {
  const auto load_or_scan = [&]() -> absl::StatusOr<std::shared_ptr<const Index>> {
    const std::string version = file_.source->version();
    const std::string subject = absl::StrCat(kIndexVersion, " ", name, " ", version, identity_);
    std::optional<Index> index;
    const auto use = [&](std::string_view sealed) {
      if (const auto bytes = Unsealed(subject, sealed)) index = Index::Parse(*bytes);
      return index.has_value();
    };
    const auto make = [&]() -> absl::StatusOr<std::string> {
      FF_ASSIGN_OR_RETURN(index, scan());
      return Sealed(subject, index->Serialize());
    };
    const bool has_folder = resources_.files && resources_.files->folder();
    if (!identity_.empty() && has_folder && is_slow) {
      const CacheFolder::Entry entry = {StreamOfText(name + identity_).Bits(), ".pages", INT32_MAX};
      FF_RETURN_IF_ERROR(resources_.files->folder()->UseOrMake(entry, use, make));
    } else if (!identity_.empty() && resources_.cache) {
      const CacheKey key = {file_.source->file_identity(), version, kIndexVersion,
                            absl::StrCat(name, " ", StreamOfText(identity_).Bits())};
      FF_RETURN_IF_ERROR(resources_.cache->UseOrMake(key, use, make));
    } else {
      FF_ASSIGN_OR_RETURN(index, scan());
    }
    return std::make_shared<const Index>(*std::move(index));
  };
  return TablesOf(resources_).Get(absl::StrCat(name, " ", file_.key), load_or_scan);
}

int64_t ParquetFile::GroupOf(int64_t row) const {
  FF_REQUIRE(row >= 0 && row < footer_->rows());
  return std::ranges::upper_bound(footer_->group_starts, row) - footer_->group_starts.begin() - 1;
}

absl::StatusOr<ParquetFile::Place> ParquetFile::Find(const ParquetLeaf& leaf, int64_t row) const {
  constexpr int64_t kSlowBytes = 2 << 20;
  const int64_t group = GroupOf(row);
  const int64_t first_row = footer_->group_starts[group];
  const ParquetChunk& chunk = leaf.chunks[group];
  FF_RETURN_IF_ERROR(CheckChunk(chunk));
  FF_ASSIGN_OR_RETURN(
      const auto pages,
      Remembered<PageList>(absl::StrCat("chunk ", chunk.start),
                           chunk.page_list_bytes == 0 && chunk.stored_bytes > kSlowBytes,
                           [&] { return PageList::Scan(*file_.source, chunk); }));
  const auto index_of = [&](const PagePlace& page) {
    return Remembered<PageIndex>(absl::StrCat("page ", page.start), page.bytes > kSlowBytes, [&] {
      return PageIndex::Scan(file_, page, chunk.codec, leaf.definition_level);
    });
  };
  const auto next =
      std::ranges::upper_bound(pages->data, row - first_row, {}, &PagePlace::first_row);
  const PagePlace& page = *std::prev(next);
  const int64_t end_row =
      next == pages->data.end() ? footer_->group_starts[group + 1] - first_row : next->first_row;
  Place place;
  FF_ASSIGN_OR_RETURN(place.page, index_of(page));
  if (std::ssize(place.page->values) != end_row - page.first_row) return DamagedPage();
  place.value = place.page->values[row - first_row - page.first_row];
  if (place.value.is_null()) return place;
  if (place.page->refers_to_dictionary) {
    FF_ASSIGN_OR_RETURN(place.page, index_of(pages->dictionary));
    if (place.page->refers_to_dictionary || place.value.offset >= place.page->values.size())
      return DamagedPage();
    place.value = place.page->values[place.value.offset];
  }
  if (int64_t{place.value.offset} + place.value.size > place.page->body.plain_bytes)
    return DamagedPage();
  return place;
}

absl::Status ParquetFile::CheckReadable(const ParquetLeaf& leaf) const {
  for (const ParquetChunk& chunk : leaf.chunks) FF_RETURN_IF_ERROR(CheckChunk(chunk));
  return absl::OkStatus();
}

absl::StatusOr<bool> ParquetFile::IsNull(const ParquetLeaf& leaf, int64_t row) const {
  const int64_t group = GroupOf(row);
  const std::optional<int64_t> nulls = leaf.chunks[group].nulls;
  if (nulls == 0 || leaf.definition_level == 0) return false;
  if (nulls == footer_->group_starts[group + 1] - footer_->group_starts[group]) return true;
  FF_ASSIGN_OR_RETURN(const Place place, Find(leaf, row));
  return place.value.is_null();
}

absl::StatusOr<std::shared_ptr<const ByteSource>> ParquetFile::OpenCell(const ParquetLeaf& leaf,
                                                                        int64_t row,
                                                                        std::string name) const {
  // As for a tar file's members, a photo takes one request, and a long video only its start.
  constexpr int64_t kLargestFetchedWhole = 4 << 20;
  constexpr int64_t kFirstBytes = 256 << 10;
  FF_ASSIGN_OR_RETURN(Place place, Find(leaf, row));
  if (place.value.is_null()) return MakeError(absl::StatusCode::kNotFound, "its cell is empty");
  const auto cell =
      std::make_shared<Cell>(file_, identity_, std::move(place.page), place.value, std::move(name));
  cell->WillRead(0, cell->size() <= kLargestFetchedWhole ? cell->size() : kFirstBytes);
  return cell;
}

}  // namespace framefeed::internal

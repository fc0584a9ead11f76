#include "framefeed/io/byte_source.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/data/huge_pages.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/secrets.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/io/caches/disk_cache.h"
#include "framefeed/io/cell_path.h"
#include "framefeed/io/file_system.h"
#include "framefeed/io/known_files.h"
#include "framefeed/io/local_file.h"
#include "framefeed/io/location.h"
#include "framefeed/io/parquet/parquet_file.h"
#include "framefeed/io/tar/tar_file.h"

namespace framefeed {
namespace {

class Memory final : public ByteSource {
 public:
  Memory(std::string name, std::string_view bytes, std::shared_ptr<const void> owner)
      : name_(std::move(name)), bytes_(bytes), owner_(std::move(owner)) {}

  const std::string& name() const override { return name_; }
  int64_t size() const override { return std::ssize(bytes_); }

  absl::StatusOr<int64_t> ReadAt(int64_t offset, std::span<std::byte> buffer) const override {
    FF_REQUIRE(offset >= 0);
    return bytes_.copy(reinterpret_cast<char*>(buffer.data()), buffer.size(),
                       std::min(offset, size()));
  }

 private:
  std::string name_;
  std::string_view bytes_;
  std::shared_ptr<const void> owner_;
};

absl::StatusOr<std::shared_ptr<const ByteSource>> OpenWhole(const std::string& path,
                                                            const Resources& resources) {
  using internal::Opens;
  if (!IsUrl(path))
    return internal::OpenLocalFile(path, resources.cache ? Opens::kWhenRead : Opens::kAtOnce);
  FF_ASSIGN_OR_RETURN(const auto file_system, internal::FileSystemFor(path));
  return file_system->Open(path, resources);
}

using Opened = absl::StatusOr<std::shared_ptr<const ByteSource>>;

absl::Status NoSuchCell(std::string_view why) {
  return MakeError(absl::StatusCode::kNotFound, why);
}

Opened OpenHeldCell(const internal::CellPath& cell, const std::string& path,
                    const Resources& resources) {
  const auto* const column =
      resources.files ? resources.files->FindHeld(cell.table, cell.column) : nullptr;
  if (column == nullptr)
    return InvalidArgument("it lies in a Python table, which only that table's dataset can read");
  if (cell.row >= std::ssize(column->cells) || column->cells[cell.row].data() == nullptr)
    return NoSuchCell("its cell is empty");
  return MemorySource(path, column->cells[cell.row], column->owner);
}

Opened OpenParquetCell(std::shared_ptr<const ByteSource> table, const internal::CellPath& cell,
                       const std::string& path, const Resources& resources) {
  FF_ASSIGN_OR_RETURN(const auto file,
                      internal::ParquetFile::Open(cell.table, std::move(table), resources));
  const auto& columns = file.footer().columns;
  const auto column = std::ranges::find(columns, cell.column, &internal::ParquetColumn::name);
  if (column == columns.end() || column->Bytes() == nullptr)
    return NoSuchCell("the Parquet file has no such column of files");
  if (cell.row >= file.footer().rows()) return NoSuchCell("the Parquet file has no such row");
  return file.OpenCell(*column->Bytes(), cell.row, internal::WithoutSecrets(path));
}

}  // namespace

absl::StatusOr<std::shared_ptr<const ByteSource>> OpenFile(const std::string& location,
                                                           const Resources& resources) try {
  if (location.find('\0') != std::string::npos)
    return InvalidArgument("a path contains a NUL byte");
  const internal::WorkScope reading(internal::Work::kReading);
  const std::string path = WithSpacesEncoded(LocalIfFileUrl(location));
  if (const auto cell = internal::CellPath::Of(path)) {
    if (path.starts_with(internal::kHostTablePrefix))
      return WithContext(OpenHeldCell(*cell, path, resources), path);
    Opened table = OpenFile(cell->table, resources);
    if (table.ok())
      return WithContext(OpenParquetCell(*std::move(table), *cell, path, resources), path);
    // On a server, it may be a folder that has such a name.
    if (!IsUrl(path) || !absl::IsNotFound(table.status())) return table;
  }
  if (const auto tar = internal::TarPath::Of(path); tar && !tar->member.empty()) {
    auto archive = OpenWhole(tar->archive, resources);
    if (archive.ok())
      return internal::OpenTarMember(*std::move(archive), tar->member, path, resources);
    // Servers have folders with any name too.
    if (!absl::IsNotFound(archive.status())) return archive;
  }
  return OpenWhole(path, resources);
} catch (...) {
  return internal::StatusOfException();
}

std::shared_ptr<const ByteSource> MemorySource(std::string name, std::string_view bytes,
                                               std::shared_ptr<const void> owner) {
  return std::make_shared<Memory>(std::move(name), bytes, std::move(owner));
}

std::shared_ptr<const ByteSource> MemorySource(std::string name, std::string bytes) {
  const auto owner = std::make_shared<const std::string>(std::move(bytes));
  return MemorySource(std::move(name), *owner, owner);
}

absl::StatusOr<std::string> ReadFile(const std::string& path, int64_t limit,
                                     const Resources& resources) {
  FF_ASSIGN_OR_RETURN(const auto file, OpenFile(path, resources));
  const auto read = [&] { return internal::ReadWhole(*file, limit); };
  const auto key = resources.cache && IsUrl(path) && file->size() <= limit
                       ? internal::CacheKey::Of(*file, "")
                       : std::nullopt;
  return key ? resources.cache->FindOrMake(key->With("bytes"), read) : read();
}

absl::StatusOr<std::string> internal::ReadWhole(const ByteSource& file, int64_t limit) try {
  if (file.size() > limit) {
    return LimitExceeded(file.name(), ": its ", file.size(), " bytes are beyond the limit of ",
                         limit);
  }
  std::string bytes;
  bytes.reserve(file.size());
  PreferHugePages(bytes.data(), file.size());
  bytes.resize(file.size());
  FF_ASSIGN_OR_RETURN(const int64_t count,
                      file.ReadAt(0, std::as_writable_bytes(std::span(bytes))));
  bytes.resize(count);
  return bytes;
} catch (...) {
  return internal::StatusOfException();
}

}  // namespace framefeed

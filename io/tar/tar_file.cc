#include "framefeed/io/tar/tar_file.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "framefeed/core/precondition.h"
#include "framefeed/core/secrets.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text_hash.h"
#include "framefeed/io/caches/disk_cache.h"
#include "framefeed/io/known_files.h"
#include "framefeed/io/location.h"
#include "framefeed/io/tar/saved_tar_index.h"

namespace framefeed::internal {

namespace {

// About eight million members.
constexpr int64_t kIndexCacheBytes = int64_t{1} << 30;

// As when a remote file is opened, so that most headers take one request.
constexpr int64_t kFirstBytes = 256 << 10;

class Member final : public ByteSource {
 public:
  Member(std::shared_ptr<const ByteSource> archive, const TarIndex::Member& place, std::string name)
      : archive_(std::move(archive)),
        offset_(place.offset),
        size_(place.size),
        name_(std::move(name)) {}

  const std::string& name() const override { return name_; }
  int64_t size() const override { return size_; }

  absl::StatusOr<int64_t> ReadAt(int64_t offset, std::span<std::byte> buffer) const override {
    FF_REQUIRE(offset >= 0);
    if (offset >= size_) return 0;
    return archive_->ReadAt(offset_ + offset,
                            buffer.first(std::min(std::ssize(buffer), size_ - offset)));
  }
  void WillRead(int64_t offset, int64_t count) const override {
    archive_->WillRead(offset_ + offset, count);
  }
  void AskEarly() const override { archive_->AskEarly(); }

  std::string identity() const override {
    const std::string archive = archive_->identity();
    return archive.empty() ? "" : absl::StrCat(archive, " at ", offset_);
  }
  std::string version() const override { return archive_->version(); }
  std::string file_identity() const override { return archive_->file_identity(); }

 private:
  std::shared_ptr<const ByteSource> archive_;
  int64_t offset_;
  int64_t size_;
  std::string name_;
};

using Indexed = absl::StatusOr<std::shared_ptr<const TarIndex>>;

Indexed Scan(const ByteSource& archive) {
  FF_ASSIGN_OR_RETURN(TarIndex scanned, TarIndex::Scan(archive));
  return std::make_shared<const TarIndex>(std::move(scanned));
}

// Requires resources with a folder for indexes, or with a cache.
Indexed LoadOrScan(const ByteSource& archive, const Resources& resources) {
  const std::string identity = archive.identity();
  std::shared_ptr<const TarIndex> index;
  const auto use = [&](std::string_view bytes) {
    std::optional<TarIndex> saved = ParseTarIndex(bytes, identity, archive.version());
    if (saved) index = std::make_shared<const TarIndex>(*std::move(saved));
    return index != nullptr;
  };
  const auto make = [&]() -> absl::StatusOr<std::string> {
    FF_ASSIGN_OR_RETURN(index, Scan(archive));
    return SerializeTarIndex(*index, identity, archive.version());
  };
  const std::optional<CacheFolder>& folder = resources.files->folder();
  FF_RETURN_IF_ERROR(
      folder
          ? folder->UseOrMake({StreamOfText(identity).Bits(), ".table", INT32_MAX}, use, make)
          : resources.cache->UseOrMake({identity, archive.version(), "", "tar table"}, use, make));
  return index;
}

}  // namespace

std::optional<TarPath> TarPath::Of(const std::string& path) {
  const std::string_view plain = WithoutQuery(path);
  const size_t start = IsUrl(path) ? plain.find('/', plain.find("://") + 3) : 0;
  for (size_t at = plain.find(".tar", start); at != plain.npos; at = plain.find(".tar", at + 1)) {
    const size_t end = at + 4;
    if (end < plain.size() && plain[end] != '/') continue;
    TarPath tar = {absl::StrCat(plain.substr(0, end), path.substr(plain.size())),
                   std::string(plain.substr(std::min(end + 1, plain.size())))};
    if (std::error_code ignored;
        !IsUrl(path) && std::filesystem::is_directory(tar.archive, ignored))
      continue;
    if (SchemeOf(path).starts_with("http")) tar.member = PercentDecoded(tar.member);
    tar.member = std::filesystem::path(tar.member).lexically_normal();
    if (tar.member == ".") tar.member.clear();
    return tar;
  }
  return std::nullopt;
}

Indexed IndexOfTar(const ByteSource& archive, const Resources& resources) {
  static const auto* const recent = new SharedCache(kIndexCacheBytes);
  const KnownFiles* const known = resources.files.get();
  const std::string identity = archive.identity();
  const auto scan = [&] { return Scan(archive); };
  // Without a version, only a dataset may take the archive to be the same as before.
  if (identity.empty())
    return known ? known->tables().Get(absl::StrCat(archive.size(), " ", archive.name()), scan)
                 : scan();
  const std::string key = absl::StrCat(archive.version(), " ", identity);
  if (!known) return recent->Get(key, scan);
  return known->tables().Get(key, [&] {
    return known->folder() || resources.cache ? LoadOrScan(archive, resources)
                                              : recent->Get(key, scan);
  });
}

void AnnounceSample(const ByteSource& archive, const TarIndex& index,
                    const TarIndex::Member& member) {
  constexpr int64_t kLargestSample = 4 << 20;
  constexpr size_t kMostMembers = 16;
  if (member.size > kLargestSample) return archive.WillRead(member.offset, kFirstBytes);
  int64_t first = member.offset;
  int64_t end = member.offset + member.size;
  const auto sample = index.WithKeyOf(member, kMostMembers);
  for (const TarIndex::Member* other : sample) {
    const bool is_beside = std::abs(other->number - member.number) < std::ssize(sample);
    const int64_t wider_first = std::min(first, other->offset);
    const int64_t wider_end = std::max(end, other->offset + other->size);
    if (other->has_content() || !is_beside || wider_end - wider_first > kLargestSample) continue;
    first = wider_first;
    end = wider_end;
  }
  archive.WillRead(first, end - first);
}

absl::StatusOr<std::shared_ptr<const ByteSource>> OpenTarMember(
    std::shared_ptr<const ByteSource> archive, const std::string& member, const std::string& name,
    const Resources& resources) {
  FF_ASSIGN_OR_RETURN(const auto index, IndexOfTar(*archive, resources));
  const TarIndex::Member* const place = index->Find(member);
  if (place == nullptr)
    return MakeError(absl::StatusCode::kNotFound, name + ": the tar file has no such member");
  if (IsUrl(name)) AnnounceSample(*archive, *index, *place);
  return std::make_shared<Member>(std::move(archive), *place, WithoutSecrets(name));
}

}  // namespace framefeed::internal

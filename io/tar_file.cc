#include "framefeed/io/tar_file.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "framefeed/core/lru_cache.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/secrets.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/per_process.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

namespace {

// About ten million members.
constexpr int64_t kIndexCacheBytes = int64_t{1} << 30;

// As when a remote file is opened, so that most images take one request.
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

  std::string identity() const override {
    const std::string archive = archive_->identity();
    return archive.empty() ? "" : absl::StrCat(archive, " at ", offset_);
  }
  std::string version() const override { return archive_->version(); }

 private:
  std::shared_ptr<const ByteSource> archive_;
  int64_t offset_;
  int64_t size_;
  std::string name_;
};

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

absl::StatusOr<std::shared_ptr<const TarIndex>> IndexOfTar(const ByteSource& archive) {
  static const auto* const cache = new PerProcess<LruCache<std::string, const TarIndex>>;
  const std::string identity = archive.identity();
  const std::string key = absl::StrCat(archive.version(), " ", identity);
  if (auto known = cache->Lock()->Find(key)) return known;
  FF_ASSIGN_OR_RETURN(TarIndex scanned, TarIndex::Scan(archive));
  const auto index = std::make_shared<const TarIndex>(std::move(scanned));
  if (!identity.empty())
    cache->Lock()->Insert(key, index, 1024 + 100 * std::ssize(index->members()), kIndexCacheBytes);
  return index;
}

absl::StatusOr<std::shared_ptr<const ByteSource>> OpenTarMember(
    std::shared_ptr<const ByteSource> archive, const std::string& member, const std::string& name) {
  FF_ASSIGN_OR_RETURN(const auto index, IndexOfTar(*archive));
  const TarIndex::Member* const place = index->Find(member);
  if (place == nullptr)
    return MakeError(absl::StatusCode::kNotFound, name + ": the tar file has no such member");
  archive->WillRead(place->offset, std::min(place->size, kFirstBytes));
  return std::make_shared<Member>(std::move(archive), *place, WithoutSecrets(name));
}

}  // namespace framefeed::internal

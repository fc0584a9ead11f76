#include "framefeed/io/caches/block_cache.h"

#include <filesystem>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "framefeed/core/lru_cache.h"
#include "framefeed/core/shared_cache.h"
#include "framefeed/core/text_hash.h"
#include "framefeed/core/threads/per_process.h"
#include "framefeed/core/warnings.h"
#include "framefeed/io/caches/slot_file.h"
#include "framefeed/io/environment.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {
namespace {

constexpr int64_t kStampsInMemoryBytes = 32 << 20;
constexpr int64_t kEntryBytes = 320;  // What keeping anything in memory costs.
constexpr int64_t kStampSlotBytes = 256;

struct FirstWord {
  size_t operator()(const SlotFile::Key& key) const noexcept { return key[0]; }
};

struct Memory {
  LruCache<SlotFile::Key, const std::string, FirstWord> blocks;
  LruCache<std::string, const Stamp> stamps;
};

PerProcess<Memory>::Locked InMemory() {
  static const auto* const memory = new PerProcess<Memory>;
  return memory->Lock();
}

// An address may hold secrets, so only its hash reaches the disk.
SlotFile::Key HashOf(std::string_view text) {
  return {StreamOfText(text, 1).Bits(), StreamOfText(text, 2).Bits()};
}

SlotFile::Key KeyOfBlock(const SlotFile::Key& object, int64_t number) {
  return {Random(object[0]).Derive(number).Bits(), object[1] + number};
}

// No block has a negative number.
SlotFile::Key KeyOfPiece(const SlotFile::Key& object, int64_t first, int64_t count) {
  return KeyOfBlock(KeyOfBlock(object, -1 - first), count);
}

// Reading goes on without the disk.
void WarnIfFailed(const absl::Status& status) {
  if (status.ok()) return;
  Warn({Warning::Kind::kUnused, "",
        absl::StrCat("the disk cache cannot be written: ", status.message()),
        "give FRAMEFEED_DISK_CACHE a local folder of your own that has room"});
}

}  // namespace

struct BlockCache::Disk {
  // Its files are null if they cannot be opened.
  static std::shared_ptr<const Disk> Open(const std::filesystem::path& folder,
                                          int64_t total_bytes) {
    std::error_code shows_on_opening;
    std::filesystem::create_directories(folder, shows_on_opening);
    // This leaves room for a stamp for each block. The names hold the format's version.
    const int64_t for_stamps = total_bytes / 32;
    auto stamps = SlotFile::Open(folder / "stamps.1", kStampSlotBytes, for_stamps);
    auto blocks = SlotFile::Open(folder / "blocks.1", kBlockBytes, total_bytes - for_stamps);
    WarnIfFailed(blocks.ok() ? stamps.status() : blocks.status());
    if (!stamps.ok() || !blocks.ok()) return std::make_shared<Disk>();
    return std::make_shared<Disk>(*std::move(stamps), *std::move(blocks));
  }

  int64_t bytes() const { return 1; }

  std::unique_ptr<const SlotFile> stamps;
  std::unique_ptr<const SlotFile> blocks;
};

absl::StatusOr<BlockCache> BlockCache::For(std::string address) {
  BlockCache cache;
  cache.address_ = std::move(address);
  FF_ASSIGN_OR_RETURN(const int64_t memory_mb,
                      NumberFromEnvironment("FRAMEFEED_REMOTE_CACHE_MB", 256, 1, 1 << 20));
  cache.memory_bytes_ = memory_mb << 20;
  const std::string folder = TextFromEnvironment({"FRAMEFEED_DISK_CACHE"});
  if (folder.empty()) return cache;
  if (IsUrl(folder)) return Unavailable("FRAMEFEED_DISK_CACHE must be a local folder");
  FF_ASSIGN_OR_RETURN(const int64_t disk_mb,
                      NumberFromEnvironment("FRAMEFEED_DISK_CACHE_MB", 10240, 4, 1 << 30));
  static const auto* const latest_disk = new SharedCache(/*budget=*/1);
  FF_ASSIGN_OR_RETURN(const auto disk, latest_disk->Get(absl::StrCat(disk_mb, " ", folder), [&] {
    return absl::StatusOr<std::shared_ptr<const Disk>>(Disk::Open(folder, disk_mb << 20));
  }));
  if (disk->blocks) cache.disk_ = disk;
  return cache;
}

std::optional<Stamp> BlockCache::FindStamp(int64_t since) const {
  std::optional<Stamp> latest;
  if (const auto own = InMemory()->stamps.Find(address_)) latest = *own;
  if (!disk_ || (latest && latest->seen >= since)) return latest;
  const std::string text = disk_->stamps->Find(HashOf(address_)).value_or("");
  const std::vector<std::string> parts = absl::StrSplit(text, absl::MaxSplits(' ', 2));
  Stamp saved;
  if (parts.size() != 3 || !absl::SimpleAtoi(parts[0], &saved.size) ||
      !absl::SimpleAtoi(parts[1], &saved.seen))
    return latest;
  saved.version = parts[2];
  return latest && latest->seen > saved.seen ? latest : saved;
}

void BlockCache::KeepStamp(const Stamp& stamp) const {
  InMemory()->stamps.Insert(address_, std::make_shared<Stamp>(stamp),
                            2 * std::ssize(address_) + kEntryBytes, kStampsInMemoryBytes);
  if (!disk_ || stamp.version.empty()) return;
  WarnIfFailed(disk_->stamps->Put(HashOf(address_),
                                  absl::StrCat(stamp.size, " ", stamp.seen, " ", stamp.version)));
}

void BlockCache::Select(const Stamp& stamp) {
  // Without a version, blocks are good only for as long as this very stamp is.
  const bool has_version = !stamp.version.empty();
  const std::string version = has_version ? stamp.version : absl::StrCat(stamp.seen);
  selected_ = HashOf(absl::StrCat(address_, " ", stamp.size, " ", version));
  saves_blocks_ = disk_ && has_version;
}

std::shared_ptr<const std::string> BlockCache::Find(int64_t number) const {
  const SlotFile::Key key = KeyOfBlock(selected_, number);
  if (auto block = InMemory()->blocks.Find(key)) return block;
  if (!saves_blocks_) return nullptr;
  std::optional<std::string> saved = disk_->blocks->Find(key);
  return saved ? KeepInMemory(key, *std::move(saved)) : nullptr;
}

void BlockCache::Keep(int64_t number, std::string_view bytes) const {
  const SlotFile::Key key = KeyOfBlock(selected_, number);
  KeepInMemory(key, std::string(bytes));
  if (saves_blocks_) WarnIfFailed(disk_->blocks->Put(key, bytes));
}

std::shared_ptr<const std::string> BlockCache::FindPiece(int64_t first, int64_t count) const {
  return InMemory()->blocks.Find(KeyOfPiece(selected_, first, count));
}

std::shared_ptr<const std::string> BlockCache::KeepPiece(int64_t first, std::string bytes) const {
  const SlotFile::Key key = KeyOfPiece(selected_, first, std::ssize(bytes));
  return KeepInMemory(key, std::move(bytes));
}

uint64_t BlockCache::TicketOfPiece(int64_t first, int64_t count) const {
  return FirstWord()(KeyOfPiece(selected_, first, count));
}

std::shared_ptr<const std::string> BlockCache::KeepInMemory(const SlotFile::Key& key,
                                                            std::string bytes) const {
  const auto block = std::make_shared<const std::string>(std::move(bytes));
  InMemory()->blocks.Insert(key, block, std::ssize(*block) + kEntryBytes, memory_bytes_);
  return block;
}

}  // namespace framefeed::internal

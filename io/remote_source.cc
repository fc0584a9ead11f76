#include "framefeed/io/remote_source.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "absl/strings/numbers.h"
#include "framefeed/core/lru_cache.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/random.h"
#include "framefeed/core/secrets.h"
#include "framefeed/core/threads/per_process.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

namespace {

constexpr int64_t kBlock = 64 << 10;
// Most images, and most videos' headers, then take one request.
constexpr int64_t kFirstBytes = 4 * kBlock;
constexpr int64_t kLargestRequest = 32 << 20;

struct Block {
  std::string version;
  std::string bytes;
};

using BlockCache = LruCache<std::pair<int64_t, std::string>, const Block>;

PerProcess<BlockCache>::Locked Blocks() {
  static const auto* const cache = new PerProcess<BlockCache>;
  return cache->Lock();
}

class Remote final : public ByteSource {
 public:
  Remote(const std::string& url, std::string address, Fetch fetch, int64_t budget)
      : name_(WithoutSecrets(url)),
        address_(std::move(address)),
        fetch_(std::move(fetch)),
        budget_(budget),
        largest_(std::clamp(budget / 8, kBlock, kLargestRequest) / kBlock * kBlock) {}

  absl::Status Start() {
    const WorkScope reading(Work::kReading);
    // One byte tells whether the cached blocks are still good. A tar file is opened for each
    // member, which may lie anywhere.
    const bool only_version =
        WithoutQuery(address_).ends_with(".tar") || Blocks()->Find({0, address_});
    FF_ASSIGN_OR_RETURN(
        const Fetched fetched,
        WithContext(fetch_(only_version ? ByteRange{0, 1, 1} : ByteRange{0, kFirstBytes, largest_}),
                    name_));
    size_ = fetched.size;
    version_ = fetched.version;
    static std::atomic<int64_t> opened = 0;
    block_version_ = version_.empty() ? absl::StrCat("open ", ++opened) : version();
    Keep(0, fetched.bytes);
    return absl::OkStatus();
  }

  const std::string& name() const override { return name_; }
  int64_t size() const override { return size_; }

  // It is saved with indexes, so a query enters only as a hash.
  std::string identity() const override {
    Random hash(0);
    for (const unsigned char letter : address_) hash = hash.Derive(letter);
    return version_.empty() ? "" : absl::StrCat(name_, " ", hash.Bits());
  }
  std::string version() const override {
    return version_.empty() ? "" : absl::StrCat(size_, " ", version_);
  }

  void WillRead(int64_t offset, int64_t count) const override {
    announced_first_ = offset;
    announced_end_ = offset + count;
  }

  absl::StatusOr<int64_t> ReadAt(int64_t offset, std::span<std::byte> buffer) const override {
    FF_REQUIRE(offset >= 0);
    const WorkScope reading(Work::kReading);
    const int64_t total = std::clamp<int64_t>(size_ - offset, 0, std::ssize(buffer));
    for (int64_t done = 0; done < total;) {
      const int64_t at = offset + done;
      const std::shared_ptr<const Block> block = Cached(at / kBlock);
      std::string fresh;
      if (!block) {
        FF_ASSIGN_OR_RETURN(fresh, WithContext(FetchFrom(at, offset + total), name_));
      }
      done += static_cast<int64_t>(
          (block ? block->bytes : fresh)
              .copy(reinterpret_cast<char*>(&buffer[done]), total - done, at % kBlock));
    }
    return total;
  }

 private:
  std::shared_ptr<const Block> Cached(int64_t number) const {
    std::shared_ptr<const Block> block = Blocks()->Find({number, address_});
    return block && block->version == block_version_ ? block : nullptr;
  }

  void Keep(int64_t first, std::string_view bytes) const {
    CountWork(Work::kBytesRead, std::ssize(bytes));
    for (int64_t at = 0; at < std::ssize(bytes); at += kBlock) {
      const std::string_view part = bytes.substr(at, kBlock);
      if (std::ssize(part) < kBlock && first + std::ssize(bytes) < size_) break;
      auto block = std::make_shared<Block>(Block{block_version_, std::string(part)});
      const auto cost = static_cast<int64_t>(part.size() + 2 * address_.size() + 512);
      Blocks()->Insert({(first + at) / kBlock, address_}, std::move(block), cost, budget_);
    }
  }

  // From the start of the block that holds `at`. It runs on to the end of an announced range or,
  // while reads follow one another, twice as far each time.
  absl::StatusOr<std::string> FetchFrom(int64_t at, int64_t needed_end) const {
    const int64_t first = at / kBlock * kBlock;
    ahead_ = first == last_end_ ? std::min(2 * ahead_, largest_) : kBlock;
    const bool announced = at >= announced_first_ && at < announced_end_;
    const int64_t wanted = std::max(needed_end, announced ? announced_end_.load() : first + ahead_);
    int64_t end = first + kBlock;
    while (end < std::min(wanted, first + largest_) && end < size_ && !Cached(end / kBlock))
      end += kBlock;
    last_end_ = end = std::min(end, size_);

    absl::StatusOr<Fetched> fetched = fetch_({first, end - first, largest_});
    if (!fetched.ok() && !absl::IsNotFound(fetched.status())) return fetched.status();
    if (!fetched.ok() || fetched->size != size_ || fetched->version != version_ ||
        std::ssize(fetched->bytes) < end - first) {
      return Unavailable("it changed on the server while it was being read");
    }
    Keep(first, fetched->bytes);
    return std::move(fetched->bytes);
  }

  std::string name_;
  std::string address_;
  Fetch fetch_;
  int64_t budget_;
  int64_t largest_;
  int64_t size_ = 0;
  std::string version_;
  std::string block_version_;
  // These only steer how much is fetched, so threads may disturb one another's.
  mutable std::atomic<int64_t> announced_first_ = 0;
  mutable std::atomic<int64_t> announced_end_ = 0;
  mutable std::atomic<int64_t> last_end_ = -1;
  mutable std::atomic<int64_t> ahead_ = kBlock;
};

}  // namespace

absl::StatusOr<std::shared_ptr<const ByteSource>> OpenRemote(const std::string& url,
                                                             std::string address, Fetch fetch) {
  FF_ASSIGN_OR_RETURN(const int64_t megabytes,
                      NumberFromEnvironment("FRAMEFEED_REMOTE_CACHE_MB", 256, 1, 1 << 20));
  const auto remote =
      std::make_shared<Remote>(url, std::move(address), std::move(fetch), megabytes << 20);
  FF_RETURN_IF_ERROR(remote->Start());
  return remote;
}

absl::StatusOr<int64_t> NumberFromEnvironment(const char* variable, int64_t usual, int64_t least,
                                              int64_t most) {
  const char* const text = std::getenv(variable);
  int64_t number = usual;
  if (!text || !*text || (absl::SimpleAtoi(text, &number) && number >= least && number <= most))
    return number;
  return Unavailable(variable, " must be a whole number from ", least, " to ", most, ", not '",
                     text, "'");
}

}  // namespace framefeed::internal

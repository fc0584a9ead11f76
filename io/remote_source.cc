#include "framefeed/io/remote_source.h"

#include <algorithm>
#include <deque>
#include <numeric>
#include <utility>

#include "framefeed/core/precondition.h"
#include "framefeed/core/secrets.h"
#include "framefeed/core/text_hash.h"
#include "framefeed/core/threads/per_process.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/core/wall_clock.h"
#include "framefeed/io/caches/block_cache.h"
#include "framefeed/io/caches/saved_stamps.h"
#include "framefeed/io/known_files.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

namespace {

constexpr int64_t kBlock = BlockCache::kBlockBytes;
// Most images, and most videos' headers, then take one request.
constexpr int64_t kFirstBytes = 256 << 10;
constexpr int64_t kLargestRequest = 32 << 20;

struct Stretch {
  int64_t first = 0;
  int64_t end = 0;
};

// Guesses which bytes will be read soon.
class Forecast {
 public:
  void Announce(Stretch stretch) {
    // Each of the threads that decode one request announces its own.
    constexpr size_t kMostAnnounced = 16;
    if (announced_.empty()) first_announced_ = stretch;
    announced_.push_front(stretch);
    if (announced_.size() > kMostAnnounced) announced_.pop_back();
  }

  // The announced stretch that has `at`. Otherwise one from there on that doubles while reads
  // follow each other closely, as they do for a video's packets or the headers of a tar file of
  // photos.
  Stretch Around(int64_t at, int64_t longest) {
    for (const Stretch& stretch : announced_) {
      if (at >= stretch.first && at < stretch.end) return stretch;
    }
    constexpr int64_t kLongestSkip = 256 << 10;
    const bool follows = last_end_ >= 0 && at >= last_end_ && at - last_end_ <= kLongestSkip;
    ahead_ = follows ? std::min(2 * ahead_, longest) : kLeastAhead;
    return {at, at / kBlock * kBlock + ahead_};
  }

  void NoteFetched(int64_t end) { last_end_ = end; }

  // It is empty until there is one.
  Stretch first_announced() const { return first_announced_; }

 private:
  static constexpr int64_t kLeastAhead = 64 << 10;

  std::deque<Stretch> announced_;
  Stretch first_announced_;
  int64_t last_end_ = -1;
  int64_t ahead_ = kLeastAhead;
};

class Remote final : public ByteSource {
 public:
  Remote(const std::string& url, std::string address, Fetch fetch, FetchEarly ask_early,
         BlockCache cache)
      : name_(WithoutSecrets(url)),
        address_(std::move(address)),
        is_archive_(WithoutQuery(address_).ends_with(".tar") ||
                    WithoutQuery(address_).ends_with(".parquet")),
        fetch_(std::move(fetch)),
        ask_early_(std::move(ask_early)),
        cache_(std::move(cache)),
        largest_(std::clamp(cache_.memory_bytes() / 8, kBlock, kLargestRequest) / kBlock * kBlock) {
  }

  absl::Status Start(const Resources& resources) {
    const WorkScope reading(Work::kReading);
    frames_ = resources.cache;
    const int64_t run_start = resources.files ? resources.files->since() : INT64_MAX;
    const int64_t trusted_since = is_archive_ || cache_.has_disk() ? run_start : INT64_MAX;
    const std::optional<Stamp> earlier = cache_.FindStamp(trusted_since);
    const std::optional<Stamp> saved = frames_ ? FindSavedStamp(*frames_, Address()) : std::nullopt;
    // A time that is still to come is that of a clock which has been set back.
    if (saved && saved->seen >= run_start && saved->seen <= NanosecondsNow() &&
        (!earlier || earlier->seen <= saved->seen)) {
      Adopt(*saved);
      return absl::OkStatus();
    }
    if (earlier) Adopt(*earlier);
    if (earlier && earlier->seen >= trusted_since) return absl::OkStatus();

    // One byte tells whether the cached blocks or frames are still good.
    const bool only_version =
        is_archive_ || saved || (earlier && !earlier->version.empty() && cache_.Find(0));
    const int64_t now = NanosecondsNow();
    FF_ASSIGN_OR_RETURN(
        const Fetched fetched,
        WithContext(fetch_(only_version ? ByteRange{0, 1, 1} : ByteRange{0, kFirstBytes, largest_}),
                    name_));
    Adopt({fetched.size, fetched.version, now});
    KeepStamp(stamp_);
    CountWork(Work::kBytesRead, std::ssize(fetched.bytes));
    Keep(0, fetched.bytes);
    return absl::OkStatus();
  }

  const std::string& name() const override { return name_; }
  int64_t size() const override { return stamp_.size; }

  std::string identity() const override { return stamp_.version.empty() ? "" : Address(); }
  std::string version() const override {
    return stamp_.version.empty() ? "" : absl::StrCat(size(), " ", stamp_.version);
  }

  void WillRead(int64_t offset, int64_t count) const override {
    forecast_.Lock()->Announce({offset, offset + count});
  }

  absl::StatusOr<int64_t> ReadAt(int64_t offset, std::span<std::byte> buffer) const override {
    FF_REQUIRE(offset >= 0);
    const WorkScope reading(Work::kReading);
    const int64_t total = std::clamp<int64_t>(size() - offset, 0, std::ssize(buffer));
    for (int64_t done = 0; done < total;) {
      const int64_t at = offset + done;
      char* const target = reinterpret_cast<char*>(&buffer[done]);
      if (const std::shared_ptr<const std::string> block = cache_.Find(at / kBlock)) {
        done += static_cast<int64_t>(block->copy(target, total - done, at % kBlock));
        continue;
      }
      if (const std::optional<Stretch> sample = SampleInOnePiece(at)) {
        FF_ASSIGN_OR_RETURN(const auto piece, WithContext(PieceOf(*sample), name_));
        done += static_cast<int64_t>(piece->copy(target, total - done, at - sample->first));
        continue;
      }
      const Stretch missing = MissingAround(at, offset + total);
      FF_ASSIGN_OR_RETURN(const std::string fresh,
                          WithContext(FetchAndKeep(missing, offset + total), name_));
      done += static_cast<int64_t>(fresh.copy(target, total - done, at - missing.first));
    }
    return total;
  }

  void AskEarly() const override {
    if (!ask_early_ || cache_.has_disk()) return;
    const Stretch announced = forecast_.Lock()->first_announced();
    // A block at either end may have come with a neighbour.
    const int64_t middle = std::midpoint(announced.first, announced.end);
    const std::optional<Stretch> sample = SampleInOnePiece(middle);
    if (!sample || cache_.Find(middle / kBlock)) return;
    const ByteRange range = RangeOfPiece(*sample);
    // If this fails, reading the sample will tell why.
    if (!cache_.FindPiece(range.first, range.count)) ask_early_(range).IgnoreError();
  }

 private:
  // It is saved with indexes, so a query enters only as a hash.
  std::string Address() const { return absl::StrCat(name_, " ", StreamOfText(address_).Bits()); }

  void KeepStamp(const Stamp& stamp) const {
    cache_.KeepStamp(stamp);
    if (frames_ && !stamp.version.empty()) SaveStamp(*frames_, Address(), stamp);
  }

  void Adopt(const Stamp& stamp) {
    stamp_ = stamp;
    cache_.Select(stamp);
  }

  // Keeps the whole blocks among the bytes.
  void Keep(int64_t first, std::string_view bytes) const {
    const int64_t before_a_block = (kBlock - first % kBlock) % kBlock;
    for (int64_t at = before_a_block; at < std::ssize(bytes); at += kBlock) {
      const std::string_view part = bytes.substr(at, kBlock);
      if (std::ssize(part) < kBlock && first + std::ssize(bytes) < size()) break;
      cache_.Keep((first + at) / kBlock, part);
    }
  }

  // The block that holds `at`, with its uncached neighbours that are needed or likely to be.
  Stretch MissingAround(int64_t at, int64_t needed_end) const {
    const Stretch likely = forecast_.Lock()->Around(at, largest_);
    const int64_t wanted_end = std::min(std::max(needed_end, likely.end), size());
    int64_t first = at / kBlock * kBlock;
    int64_t end = first + kBlock;
    while (end < wanted_end && end - first < largest_ && !cache_.Find(end / kBlock)) end += kBlock;
    while (first > likely.first && end - first < largest_ && !cache_.Find(first / kBlock - 1))
      first -= kBlock;
    end = std::min(end, size());
    forecast_.Lock()->NoteFetched(end);
    return {first, end};
  }

  // The archive's sample that holds `at`, unless it is better read in blocks. Blocks would
  // add a third to a photo's bytes, and a copy. But small samples share them, and so does the disk.
  std::optional<Stretch> SampleInOnePiece(int64_t at) const {
    if (!is_archive_ || cache_.has_disk()) return std::nullopt;
    const Stretch sample = forecast_.Lock()->first_announced();
    const int64_t count = sample.end - sample.first;
    if (at < sample.first || at >= sample.end || sample.end > size()) return std::nullopt;
    if (count < kBlock / 2 || count > largest_) return std::nullopt;
    return sample;
  }

  ByteRange RangeOfPiece(Stretch stretch) const {
    const int64_t count = stretch.end - stretch.first;
    return {stretch.first, count, largest_, size(), cache_.TicketOfPiece(stretch.first, count)};
  }

  absl::StatusOr<std::shared_ptr<const std::string>> PieceOf(Stretch stretch) const {
    const ByteRange range = RangeOfPiece(stretch);
    if (auto piece = cache_.FindPiece(range.first, range.count)) return piece;
    FF_ASSIGN_OR_RETURN(std::string bytes, FetchSameVersion(range));
    // A server that ignores ranges has sent the next samples too.
    if (std::ssize(bytes) > range.count) Keep(range.first, bytes);
    bytes.resize(range.count);
    bytes.shrink_to_fit();
    return cache_.KeepPiece(range.first, std::move(bytes));
  }

  // A server that can only send the whole object gives all up to `needed_end` at once.
  absl::StatusOr<std::string> FetchAndKeep(Stretch stretch, int64_t needed_end) const {
    const int64_t most = std::max(largest_, needed_end - stretch.first);
    FF_ASSIGN_OR_RETURN(
        std::string bytes,
        FetchSameVersion({stretch.first, stretch.end - stretch.first, most, size()}));
    Keep(stretch.first, bytes);
    return bytes;
  }

  absl::StatusOr<std::string> FetchSameVersion(const ByteRange& range) const {
    absl::StatusOr<Fetched> fetched = fetch_(range);
    if (!fetched.ok() && !absl::IsNotFound(fetched.status())) return fetched.status();
    if (!fetched.ok() || fetched->size != size() || fetched->version != stamp_.version ||
        std::ssize(fetched->bytes) < range.count) {
      // Whoever opens it next must ask the server.
      KeepStamp({stamp_.size, stamp_.version, /*seen=*/0});
      return Unavailable("it changed on the server while it was being read");
    }
    CountWork(Work::kBytesRead, std::ssize(fetched->bytes));
    return std::move(fetched->bytes);
  }

  std::string name_;
  std::string address_;
  // A tar or Parquet file is opened for each sample, which may lie anywhere and is announced first.
  bool is_archive_;
  Fetch fetch_;
  FetchEarly ask_early_;
  BlockCache cache_;
  std::shared_ptr<const DiskCache> frames_;  // It may be null.
  int64_t largest_;
  Stamp stamp_;
  PerProcess<Forecast> forecast_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<const ByteSource>> OpenRemote(const Resources& resources,
                                                             const std::string& url,
                                                             std::string address, Fetch fetch,
                                                             FetchEarly ask_early) {
  FF_ASSIGN_OR_RETURN(BlockCache cache, BlockCache::For(address));
  const auto remote = std::make_shared<Remote>(url, std::move(address), std::move(fetch),
                                               std::move(ask_early), std::move(cache));
  FF_RETURN_IF_ERROR(remote->Start(resources));
  return remote;
}

}  // namespace framefeed::internal

#include "framefeed/io/caches/disk_cache.h"

#include <filesystem>
#include <thread>

#include "framefeed/core/random.h"
#include "framefeed/io/byte_source.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/scratch.h"

namespace framefeed::test {
namespace {

namespace fs = std::filesystem;
using internal::CacheKey;
using internal::CacheRecord;
using internal::CacheTable;
using internal::DiskCache;

std::shared_ptr<const DiskCache> Open(std::string_view name, int64_t bytes = 1 << 24) {
  return Must(DiskCache::Open(ScratchPath(name), bytes));
}

fs::path FileOf(std::string_view cache, std::string_view name) {
  return fs::directory_iterator(ScratchPath(cache))->path() / name;
}

int64_t BytesOnDisk(std::string_view cache) {
  return static_cast<int64_t>(fs::file_size(FileOf(cache, "data")) +
                              fs::file_size(FileOf(cache, "log")));
}

CacheKey KeyNumber(int64_t number) {
  return {absl::StrCat("remote ", number), "1", "maker", "name"};
}

std::string ValueOf(int64_t number, int64_t size = 1000) {
  Random random(number);
  std::string value(size, '\0');
  for (char& letter : value) letter = static_cast<char>(random.Bits());
  return value;
}

TEST(CacheTableTest, EntriesNeverOverlapAndGapsAreUsedAgain) {
  Random random(0);
  CacheTable table;
  for (int step = 0; step < 3000; ++step) {
    const uint64_t key = random.Integer(1, 40);
    table.Apply({.key = key});
    const auto size = static_cast<uint32_t>(random.Integer(0, 100));
    table.Apply({.key = key, .offset = table.PlaceFor(size), .size = size});
    int64_t end = 0;
    for (const CacheRecord& record : table.Records())
      ASSERT_GE(record.offset, std::exchange(end, record.offset + record.size));
    ASSERT_EQ(table.end(), end);
    ASSERT_LT(end, 40 * 100);
  }
}

TEST(DiskCacheTest, PartsComeBackOnlyUnderTheirOwnKey) {
  const CacheKey key = {"file", "version", "maker", std::string(2000, 'n')};
  const std::string_view parts[] = {"first", "", "third"};
  ASSERT_TRUE(Open("parts")->Put(key, parts));
  const auto cache = Open("parts");
  const std::optional<DiskCache::Entry> entry = cache->Find(key);
  ASSERT_TRUE(entry && entry->parts() == 3);
  for (int part = 0; part < 3; ++part) EXPECT_EQ(entry->Read(part), parts[part]);
  for (const auto field :
       {&CacheKey::file, &CacheKey::version, &CacheKey::maker, &CacheKey::name}) {
    CacheKey other = key;
    other.*field += "2";
    EXPECT_FALSE(cache->Find(other));
  }
}

TEST(DiskCacheTest, ItsFilesAreFewAndPrivate) {
  for (int i = 0; i < 100; ++i) Open("private")->PutWhole(KeyNumber(i), ValueOf(i));
  int count = 0;
  for (const fs::path& path : fs::recursive_directory_iterator(ScratchPath("private"))) {
    EXPECT_EQ(fs::status(path).permissions() & ~fs::perms::owner_all, fs::perms::none) << path;
    ++count;
  }
  EXPECT_EQ(count, 4);
  const fs::path own = FileOf("private", "data").parent_path();
  fs::rename(own, ScratchPath("elsewhere"));
  fs::create_directory_symlink(ScratchPath("elsewhere"), own);
  EXPECT_TRUE(
      Fails(DiskCache::Open(ScratchPath("private"), 1), kInvalid, "no folder of this user's"));
}

TEST(DiskCacheTest, ItStaysWithinItsSizeAndKeepsWhatItHas) {
  const auto cache = Open("bounded", 30'000);
  int kept = 0;
  while (cache->PutWhole(KeyNumber(kept), ValueOf(kept))) ++kept;
  EXPECT_GT(kept, 22);
  EXPECT_FALSE(cache->MayAdd(KeyNumber(kept)));
  // New versions take their old ones' room, and the log of that does not grow for ever.
  for (int version = 2; version < 500; ++version) {
    CacheKey key = KeyNumber(0);
    key.version = absl::StrCat(version % 10);
    ASSERT_TRUE(cache->PutWhole(key, ValueOf(version)));
    ASSERT_EQ(Open("bounded")->FindWhole(key), ValueOf(version));
    ASSERT_LE(BytesOnDisk("bounded"), 30'000);
  }
  for (int i = 1; i < kept; ++i) EXPECT_EQ(cache->FindWhole(KeyNumber(i)), ValueOf(i));
}

TEST(DiskCacheTest, EntriesOfFilesThatChangedOrWentGiveWay) {
  const auto key_of = [](const std::string& name) {
    return *CacheKey::Of(*Must(OpenFile(WriteScratch(name, name))), "maker");
  };
  const CacheKey newer = {"remote 0", "2", "maker", "other"};
  const CacheKey keys[] = {key_of("stays"), newer, key_of("goes"), key_of("changes"), KeyNumber(0)};
  for (const int i : {4, 3, 2, 1, 0})
    ASSERT_TRUE(Open("stale", 55'000)->PutWhole(keys[i], ValueOf(i, 10'000)));
  fs::remove(ScratchPath("goes"));
  WriteScratch("changes", "something else");
  const auto cache = Open("stale", 55'000);
  for (int i = 1; i <= 4; ++i) EXPECT_EQ(cache->PutWhole(KeyNumber(i), ValueOf(i, 10'000)), i < 4);
  for (int i = 0; i < 5; ++i) EXPECT_EQ(cache->FindWhole(keys[i]).has_value(), i < 2) << i;
}

TEST(DiskCacheTest, DamageCostsOnlyEntriesAndHeals) {
  constexpr int kEntries = 30;
  int misses = 0;
  for (int seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const auto running = Open("damage");
    for (int i = 0; i < kEntries; ++i) running->PutWhole(KeyNumber(i), ValueOf(i, 100));
    const fs::path path = FileOf("damage", seed % 2 == 0 ? "data" : "log");
    std::string bytes = Contents(path);
    const int64_t at = random.Integer(0, std::ssize(bytes) - 1);
    if (seed % 3 == 0) bytes[at] ^= 4;
    if (seed % 3 == 1) bytes.resize(at);
    if (seed % 3 == 2) bytes.erase(at, 7);
    WriteScratch(fs::relative(path, ScratchPath("")).string(), bytes);
    for (const auto& cache : {running, Open("damage")}) {
      for (int i = 0; i < kEntries; ++i) {
        const std::optional<std::string> value = cache->FindWhole(KeyNumber(i));
        ASSERT_TRUE(!value || value == ValueOf(i, 100));
        misses += value ? 0 : 1;
      }
    }
  }
  EXPECT_GT(misses, 100);
  const auto cache = Open("damage");
  for (int i = 0; i < kEntries; ++i) cache->PutWhole(KeyNumber(i), ValueOf(i, 100));
  for (int i = 0; i < kEntries; ++i) EXPECT_EQ(cache->FindWhole(KeyNumber(i)), ValueOf(i, 100));
}

TEST(DiskCacheTest, ThoseWhoShareItMakeEachEntryOnce) {
  constexpr int kEntries = 40;
  std::atomic<int> made = 0;
  const std::shared_ptr<const DiskCache> caches[] = {Open("shared"), Open("shared")};
  const auto work = [&](const DiskCache& cache) {
    for (int i = 0; i < kEntries; ++i) {
      const auto make = [&] {
        ++made;
        return ValueOf(i);
      };
      EXPECT_TRUE(
          cache
              .UseOrMake(
                  KeyNumber(i), [&](std::string_view bytes) { return bytes == ValueOf(i); }, make)
              .ok());
    }
  };
  {
    std::vector<std::jthread> threads;
    for (int i = 0; i < 6; ++i) threads.emplace_back(work, std::cref(*caches[i % 2]));
  }
  EXPECT_EQ(made, kEntries);
}

}  // namespace
}  // namespace framefeed::test

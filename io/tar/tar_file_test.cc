#include "framefeed/io/tar/tar_file.h"

#include <cstdlib>
#include <filesystem>

#include "framefeed/core/random.h"
#include "framefeed/io/byte_source.h"
#include "framefeed/io/known_files.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/tar/saved_tar_index.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/counting_source.h"

namespace framefeed::test {
namespace {

const std::string kLong = std::string(90, 'd') + "/" + std::string(60, 'e') + " x.bin";

// It is read before any test changes the working folder.
const std::string kTableOfVersion1 = Contents("tests/formats/tar_table_v1.table");

// By the system's tar command.
std::string MakeTar(const std::string& name, const std::string& options) {
  WriteScratch("tree/a/10.txt", "ten");
  WriteScratch("tree/a/2.txt", std::string(1025, '2'));
  WriteScratch("tree/a/._2.txt", "hidden");
  WriteScratch("tree/empty", "");
  WriteScratch("tree/" + kLong, "long");
  std::error_code exists;
  std::filesystem::create_hard_link(ScratchPath("tree/a/10.txt"), ScratchPath("tree/same"), exists);
  std::filesystem::current_path(ScratchPath("tree"));
  if (std::system(absl::StrCat("tar ", options, " -cf ../", name, " .").c_str()) != 0)
    throw std::runtime_error("tar failed");
  return ScratchPath(name);
}

TEST(TarTest, IsAFolderInEveryFormat) {
  for (const std::string format : {"gnu", "pax", "ustar"}) {
    const std::string tar = MakeTar(format + ".tar", "--format=" + format);
    const auto all = [](std::string_view) { return true; };
    const std::vector<std::string> files = Must(ListFiles(ScratchPath("tree"), all));
    EXPECT_EQ(Must(ListFiles(tar, all)), files);
    for (const std::string& file : files)
      EXPECT_EQ(Must(ReadFile(tar + "/" + file, 9999)), Contents(ScratchPath("tree/" + file)));
    EXPECT_THAT(Must(ListFolder(tar + "/a", EntryKind::kFile)), ElementsAre("2.txt", "10.txt"));
    EXPECT_EQ(Must(ListFolder(tar, EntryKind::kFolder)).size(), 2);
    EXPECT_TRUE(Must(IsFolder(tar + "/a")));
    EXPECT_FALSE(Must(IsFolder(tar + "/empty")));
    EXPECT_TRUE(
        Fails(OpenFile(tar + "/a/3.txt"), kNotFound, "3.txt: the tar file has no such member"));
  }
}

TEST(TarTest, ASavedTableSparesTheScanUnlessItIsDamaged) {
  const auto archive = std::make_shared<CountingSource>(Must(OpenFile(MakeTar("saved.tar", ""))));
  const auto scans = [&] {
    const Resources resources = internal::ForDataset({}, ScratchPath("tables"));
    archive->bytes_read = 0;
    EXPECT_EQ(Must(internal::IndexOfTar(*archive, resources))->Find("a/10.txt")->content, "ten");
    return archive->bytes_read > 0;
  };
  EXPECT_TRUE(scans());
  EXPECT_FALSE(scans());
  const std::string name =
      "tables/" + Must(ListFiles(ScratchPath("tables"), [](auto) { return true; })).at(0);
  std::string bytes = Contents(ScratchPath(name));
  bytes[bytes.size() / 2] ^= 1;
  WriteScratch(name, bytes);
  EXPECT_TRUE(scans());
}

TEST(TarTest, EachVersionOfASavedTableStillOpens) {
  const std::vector<internal::TarIndex::Member> expected = {{"a.cls", 512, 1, 0, "7"},
                                                            {"a.jpg", 1536, 9000, 1}};
  EXPECT_EQ(internal::ParseTarIndex(kTableOfVersion1, "a.tar", "v").value().members(), expected);
  EXPECT_FALSE(internal::ParseTarIndex(kTableOfVersion1, "a.tar", "w"));
}

TEST(TarTest, AFolderOfThatNameStaysAFolder) {
  EXPECT_EQ(Must(ReadFile(WriteScratch("plain.tar/a", "x"), 9)), "x");
}

TEST(TarTest, SaysWhyItCannotBeRead) {
  EXPECT_TRUE(Fails(OpenFile(MakeTar("zipped.tar", "-z") + "/empty"), kDataLoss,
                    "zipped.tar: it is compressed"));
  const std::string whole = Contents(MakeTar("whole.tar", ""));
  EXPECT_TRUE(Fails(OpenFile(WriteScratch("cut.tar", whole.substr(0, 2048)) + "/empty"), kDataLoss,
                    "cut short"));
  EXPECT_TRUE(
      Fails(OpenFile(WriteScratch("page.tar", "<html>") + "/empty"), kDataLoss, "not a tar file"));
}

TEST(TarTest, DamageGivesAnErrorOrMembersInsideTheFile) {
  const std::string whole = Contents(MakeTar("intact.tar", "--format=pax --blocking-factor=1"));
  for (int seed = 0; seed < 300; ++seed) {
    Random random(seed);
    std::string bytes = whole;
    // Swapping two bytes of a record keeps its checksum right.
    for (int swaps = 0; swaps < 20; ++swaps) {
      char* const record = &bytes[512 * random.Integer(0, std::ssize(bytes) / 512 - 1)];
      std::swap(record[random.Integer(0, 147)], record[random.Integer(0, 147)]);
    }
    const auto index = internal::TarIndex::Scan(*MemorySource("damaged", bytes));
    ASSERT_TRUE(index.ok() || absl::IsDataLoss(index.status()) ||
                absl::IsResourceExhausted(index.status()))
        << index.status();
    for (size_t i = 0; index.ok() && i < index->members().size(); ++i)
      ASSERT_LE(index->members()[i].offset + index->members()[i].size, std::ssize(bytes));
  }
}

}  // namespace
}  // namespace framefeed::test

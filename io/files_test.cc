#include <sys/stat.h>

#include <filesystem>

#include "framefeed/io/byte_source.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/write_file.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

constexpr auto kWrongKind = absl::StatusCode::kFailedPrecondition;

TEST(ByteSourceTest, ReadsByPositionAndFallsShortOnlyAtTheEnd) {
  for (const auto& source : {Must(OpenFile(WriteScratch("a b,c:%d.bin", "0123456789"))),
                             MemorySource("m", "0123456789")}) {
    std::string buffer(4, '-');
    const auto read = [&](int64_t offset) {
      return Must(source->ReadAt(offset, std::as_writable_bytes(std::span(buffer))));
    };
    EXPECT_EQ(source->size(), 10);
    EXPECT_EQ(read(3), 4);
    EXPECT_EQ(read(8), 2);
    EXPECT_EQ(read(50), 0);
    EXPECT_EQ(buffer, "8956");
  }
}

TEST(ByteSourceTest, RefusesWhatIsNoFileWithoutWaiting) {
  mkfifo(ScratchPath("pipe").c_str(), 0600);
  EXPECT_TRUE(Fails(OpenFile(ScratchPath("pipe")), kWrongKind, "pipe: is not a regular file"));
  EXPECT_TRUE(Fails(OpenFile(ScratchPath("")), kWrongKind, "is a folder"));
  EXPECT_TRUE(Fails(OpenFile(ScratchPath("absent")), kNotFound, "absent: No such file"));
  EXPECT_TRUE(Fails(ReadFile(WriteScratch("long", "12345"), 4), kLimit, "limit of 4"));
}

TEST(ListFilesTest, SortsSkipsHiddenNamesAndSurvivesLoops) {
  for (const char* name : {"b/2.x", "b/1.x", "a/deep/3.x", "a/._3.x", ".git/4.x", "5.y"})
    WriteScratch(absl::StrCat("tree/", name), "");
  std::filesystem::create_directory_symlink("..", ScratchPath("tree/a/loop"));
  std::filesystem::create_directory_symlink("a/deep", ScratchPath("tree/c"));
  const auto wanted = [](std::string_view name) { return name.ends_with(".x"); };
  EXPECT_THAT(Must(ListFiles(ScratchPath("tree"), wanted)),
              ElementsAre("a/deep/3.x", "b/1.x", "b/2.x", "c/3.x"));
  EXPECT_TRUE(Fails(ListFiles(ScratchPath("no tree"), wanted), kNotFound, "no tree"));
}

TEST(WriteFileTest, ReplacesWholeFilesAndLeavesNothingElse) {
  const std::filesystem::path path = ScratchPath("out/") + "new/file";
  Must(WriteFileAtomically(path, {"old"}));
  Must(WriteFileAtomically(path, {"a", "", "b"}));
  EXPECT_EQ(Contents(path), "ab");
  EXPECT_TRUE(Fails(WriteFileAtomically(path.parent_path(), {"x"}), kWrongKind, "cannot write"));
  EXPECT_THAT(Must(ListFiles(ScratchPath("out"), [](auto) { return true; })),
              ElementsAre("new/file"));
}

}  // namespace
}  // namespace framefeed::test

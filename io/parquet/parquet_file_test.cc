#include "framefeed/io/parquet/parquet_file.h"

#include <algorithm>
#include <tuple>

#include "framefeed/core/random.h"
#include "framefeed/io/byte_source.h"
#include "framefeed/io/cell_path.h"
#include "framefeed/io/parquet/run_lengths.h"
#include "framefeed/io/parquet/snappy.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

using namespace std::string_view_literals;
using internal::CellPath;
using internal::ParquetFile;

// pyarrow wrote it, with a page index and six rows in two groups. Each of the columns none, snappy,
// gzip and zstd has that compression, and is a struct whose `bytes` are CellOf's. Only snappy and
// gzip have a dictionary.
constexpr char kSample[] = "io/parquet/sample.parquet";
constexpr int kRows = 6;
constexpr int kNullRow = 4;

std::string CellOf(std::string_view column, int row) {
  std::string bytes(column == "none" ? 100 : 40'000, '\0');
  for (size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = static_cast<char>(i % 97 + i / 5000 + row % 5);
  return bytes;
}

TEST(ParquetFileTest, ACellIsAFile) {
  for (const char* column : {"none", "snappy", "gzip", "zstd"}) {
    for (int row = kRows - 1; row >= 0; --row) {
      const auto cell = OpenFile(CellPath{kSample, column, row}.Text("a/b.jpg"));
      if (row == kNullRow) {
        EXPECT_TRUE(Fails(cell, kNotFound, "its cell is empty"));
        continue;
      }
      const std::string expected = CellOf(column, row);
      EXPECT_EQ(Must(internal::ReadWhole(*Must(cell), 1 << 20)), expected) << column << row;
      std::string end(50, '\0');
      end.resize(
          Must((*cell)->ReadAt(std::ssize(expected) - 30, std::as_writable_bytes(std::span(end)))));
      EXPECT_EQ(end, expected.substr(expected.size() - 30));
    }
  }
}

TEST(ParquetFileTest, DamageIsBlamedOnTheFile) {
  const std::string sound = Must(ReadFile(kSample, 1 << 20));
  Random random(0);
  int refused = 0;
  for (int trial = 0; trial < 600; ++trial) {
    // Half of the changes go to the end, where the footer and the page index are.
    std::string bytes = sound;
    const int64_t first = trial % 2 == 0 ? 0 : std::ssize(bytes) - 1500;
    for (int i = 0; i < 3; ++i)
      bytes[random.Integer(first, std::ssize(bytes) - 1)] = static_cast<char>(random.Bits());
    const auto read_all = [&]() -> absl::Status {
      FF_ASSIGN_OR_RETURN(const auto file, ParquetFile::Open("a", MemorySource("a", bytes), {}));
      for (const internal::ParquetColumn& column : file.footer().columns) {
        for (int row = 0; column.Bytes() && row < std::min<int64_t>(file.footer().rows(), kRows);
             ++row) {
          const auto cell = file.OpenCell(*column.Bytes(), row, "cell");
          if (absl::IsNotFound(cell.status())) continue;
          FF_RETURN_IF_ERROR(cell.ok() ? internal::ReadWhole(**cell, 1 << 20).status()
                                       : cell.status());
        }
      }
      return absl::OkStatus();
    };
    const absl::Status status = read_all();
    EXPECT_TRUE(status.ok() || BlamesTheFile(status)) << status;
    refused += status.ok() ? 0 : 1;
  }
  EXPECT_GT(refused, 100);
}

TEST(ParquetFileTest, SnappyFollowsItsFormat) {
  // A literal, and then a copy of each of the three kinds. The first overlaps itself.
  constexpr std::string_view kStream = "\x08xab\x01\x02\x06\x07\x00\x03\x08\x00\x00\x00"sv;
  std::string plain(10, '\0');
  EXPECT_EQ(internal::DecodeSnappy(kStream, plain), kStream.size());
  EXPECT_EQ(plain, "xabababxaa");
  EXPECT_FALSE(internal::DecodeSnappy(kStream.substr(4), plain));
  EXPECT_FALSE(internal::DecodeSnappy(kStream.substr(0, kStream.size() - 1), plain));
  EXPECT_FALSE(internal::DecodeSnappy(kStream, std::span(plain).first(5)));
}

TEST(ParquetFileTest, RunsFollowTheirFormat) {
  // Two fives, and then the specification's example of packed numbers.
  constexpr std::string_view kRuns = "\x04\x05\x03\x88\xC6\xFA";
  EXPECT_THAT(internal::DecodeRunLengths(kRuns, 3, 10).value(),
              ElementsAre(5, 5, 0, 1, 2, 3, 4, 5, 6, 7));
  EXPECT_FALSE(internal::DecodeRunLengths(kRuns, 3, 11));
}

TEST(ParquetFileTest, ACellsPathMakesTheRoundTrip) {
  for (const char* table : {"/a.parquet/b.parquet", "https://host/b.parquet?sig=1", "python://3"}) {
    for (const char* name : {"", "12", "c d/e?.jpg"}) {
      const CellPath cell = CellPath::Of(CellPath{table, "a/b %20", 7}.Text(name)).value();
      EXPECT_EQ(std::tie(cell.table, cell.column, cell.row), std::tuple(table, "a/b %20", 7));
    }
  }
  EXPECT_FALSE(CellPath::Of("a.parquet/image/first"));
  WriteScratch("folder.parquet/image/1", "");
  EXPECT_FALSE(CellPath::Of(ScratchPath("folder.parquet/image/1")));
}

}  // namespace
}  // namespace framefeed::test

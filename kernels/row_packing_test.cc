#include "framefeed/core/random.h"
#include "framefeed/kernels/row_packing_twin.h"
#include "framefeed/tests/support/checks.h"
#include "hwy/targets.h"

namespace framefeed::test {
namespace {

using kernels::RowsShape;

struct Rows {
  int64_t stride() const { return int64_t{shape.width} * shape.pixel_bytes; }
  kernels::Plane plane() const {
    return {reinterpret_cast<const std::byte*>(bytes.data()), stride()};
  }

  RowsShape shape;
  std::vector<uint8_t> bytes;
};

// A slope with noise whose strength changes along the rows, so that blocks of every width occur.
Rows RandomRows(Random& random) {
  Rows rows = {{static_cast<int>(random.Integer(1, 9)), static_cast<int>(random.Integer(1, 140)),
                std::array{1, 2, 3, 6}[random.Integer(0, 3)]}};
  for (int64_t i = 0, noise = 0; i < rows.shape.height * rows.stride(); ++i) {
    if (i % 97 == 0) noise = (int64_t{1} << random.Integer(0, 8)) - 1;
    rows.bytes.push_back(i % rows.stride() + random.Integer(0, noise));
  }
  return rows;
}

std::vector<std::byte> Packed(const Rows& rows) {
  std::vector<std::byte> packed(rows.shape.most_packed_bytes());
  packed.resize(kernels::PackRows(rows.shape, rows.plane(), packed.data()));
  return packed;
}

std::optional<std::vector<uint8_t>> Unpacked(const Rows& like, std::vector<std::byte> packed) {
  const size_t size = packed.size();
  packed.resize(size + RowsShape::kSpareBytes);
  packed.shrink_to_fit();
  const int64_t stride = int64_t{like.shape.padded_width()} * like.shape.pixel_bytes;
  std::vector<uint8_t> padded(like.shape.height * stride);
  if (!kernels::UnpackRows(like.shape, {packed.data(), size},
                           reinterpret_cast<std::byte*>(padded.data()), stride))
    return std::nullopt;
  std::vector<uint8_t> dense;
  for (int y = 0; y < like.shape.height; ++y)
    std::copy_n(&padded[y * stride], like.stride(), std::back_inserter(dense));
  return dense;
}

TEST(RowPackingTest, EveryTargetPacksAsTheTwinAndLosesNothing) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (int seed = 0; seed < 150; ++seed) {
      SCOPED_TRACE(absl::StrCat(hwy::TargetName(target), ", seed ", seed));
      Random random(seed);
      const Rows rows = RandomRows(random);
      const std::vector<std::byte> packed = Packed(rows);
      ASSERT_EQ(packed, kernels::PackRowsScalar(rows.shape, rows.plane()));
      ASSERT_EQ(kernels::UnpackRowsScalar(rows.shape, packed), rows.bytes);
      ASSERT_EQ(Unpacked(rows, packed), rows.bytes);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(RowPackingTest, TheFormatIsAsDescribed) {
  // The residuals are 1, 1, -2 and zeros in the first row, and only zeros in the second.
  const Rows rows = {{2, 3, 1}, {1, 2, 0, 1, 2, 0}};
  const std::vector<uint8_t> expected = {0x02, 0b10'01'01, 0, 0, 0, 0x00};
  EXPECT_TRUE(std::ranges::equal(Packed(rows), std::as_bytes(std::span(expected))));
}

TEST(RowPackingTest, BytesOfAnotherLengthOrWidthAreRefused) {
  for (int seed = 0; seed < 50; ++seed) {
    Random random(seed);
    const Rows rows = RandomRows(random);
    std::vector<std::byte> packed = Packed(rows);
    EXPECT_FALSE(Unpacked(
        rows, {packed.begin(), packed.begin() + random.Integer(0, std::ssize(packed) - 1)}));
    packed.emplace_back();
    EXPECT_FALSE(Unpacked(rows, packed));
    packed[0] = std::byte{9};
    EXPECT_FALSE(Unpacked(rows, packed));
  }
}

}  // namespace
}  // namespace framefeed::test

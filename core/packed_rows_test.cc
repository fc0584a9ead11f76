#include "framefeed/core/packed_rows.h"

#include "framefeed/core/random.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

struct Reading {
  int64_t value = 0;
  bool flag = false;

  bool operator==(const Reading&) const = default;
};
using Readings = internal::PackedRows<Reading, &Reading::value, &Reading::flag>;

TEST(PackedRowsTest, AnyValuesComeBack) {
  Random random(1);
  for (int noise_bits = 0; noise_bits <= 64; ++noise_bits) {
    std::vector<Reading> rows(random.Integer(0, 700));
    const uint64_t start = random.Bits();
    const uint64_t step = (random.Bits() >> random.Integer(0, 63)) * (noise_bits % 2 ? 1 : -1);
    for (uint64_t i = 0; i < rows.size(); ++i) {
      const uint64_t noise = noise_bits > 0 ? random.Bits() >> (64 - noise_bits) : 0;
      rows[i] = {static_cast<int64_t>(start + i * step + noise), random.Real() < 0.1};
    }
    EXPECT_TRUE(Readings(rows).Unpacked() == rows) << noise_bits;
  }
  EXPECT_EQ((Readings{{INT64_MIN}, {INT64_MAX}, {0}})[1].value, INT64_MAX);
}

TEST(PackedRowsTest, EvenStepsTakeUnderTwoBitsARow) {
  std::vector<Reading> rows(100'000);
  for (int64_t i = 0; i < std::ssize(rows); ++i) rows[i].value = 7 + i * 1001;
  EXPECT_LT(Readings(rows).bytes(), 2 * std::ssize(rows) / 8);
}

}  // namespace
}  // namespace framefeed::test

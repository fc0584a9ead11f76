#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(AutoResizedCropVideoTest, MetaSaysWhere) {
  const std::pair<const char*, std::pair<int, int>> places[] = {
      {"cc", {3, 8}},  {"cl", {3, 0}}, {"cr", {3, 15}}, {"tl", {0, 0}},
      {"tr", {0, 15}}, {"bl", {5, 0}}, {"br", {5, 15}}, {"tc", {3, 8}}};
  for (const auto& [mode, origin] : places) {
    Sample sample = CoordinateClip(2, 10, 20);
    sample.meta["crop_mode"] = mode;
    EXPECT_EQ(
        OriginOf(PixelsAfter("{name: AutoResizedCropVideo, size: 5, scale: [0.55, 0.55]}", sample),
                 0, 0),
        origin)
        << mode;
  }
}

}  // namespace
}  // namespace framefeed::test

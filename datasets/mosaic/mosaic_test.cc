#include <set>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/options.pb.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/sampling/epoch_range.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

Picture Flat(const Shape& shape, int64_t level, Layout layout, bool is_clip) {
  const Tensor pixels = Must(Tensor::Allocate(DType::kUint8, shape));
  std::ranges::fill(pixels.values<uint8_t>(), level);
  return Must(PictureOf(pixels, layout, is_clip));
}

// Sample i is 10 by 5 pixels of level i, with one object and a label map that cover all of it.
class Cards final : public Dataset {
 public:
  explicit Cards(const FreeFormOptions&) {}

  int64_t size() const override { return 100; }
  std::string NameOf(int64_t index) const override { return absl::StrCat("card ", index); }
  absl::StatusOr<Sample> Get(int64_t index, Random) const override {
    return Sample{{{"image", Flat({5, 10, 3}, index, Layout::kTHWC, false)},
                   {"boxes", Boxes{"image", {{0, 0, 10, 5}}, {"labels", "masks"}}},
                   {"labels", Tensor::Of(std::vector{index}, {1})},
                   {"masks", Masks{"image", Flat({1, 5, 10}, 1, Layout::kTHW, true)}},
                   {"map", Masks{"image", Flat({5, 10}, index, Layout::kTHW, false),
                                 Filter::kNearest, true, 114}}}};
  }
};

FRAMEFEED_REGISTER(Dataset, "Cards", Cards, FreeFormOptions);

Sample MosaicOf(std::string_view keys, uint64_t seed) {
  const std::string yaml =
      absl::StrCat("{name: Mosaic, dataset: {name: Cards}, size: 20, ", keys, "}");
  return Must(Must(Registry<Dataset>::Parse(yaml))->Get(7, Random(seed)));
}

Tensor MasksIn(const Sample& sample, const std::string& key) {
  return Must(std::get<Masks>(sample.fields.at(key)).pixels.Render());
}

TEST(MosaicTest, EveryAnnotationLiesOnItsPicture) {
  std::set<float> meetings;
  for (int seed = 0; seed < 20; ++seed) {
    const Sample sample = MosaicOf("center_range: [0, 1]", seed);
    const std::vector<int64_t> labels = LabelsIn(sample);
    const std::vector<BoxFormat::Box> boxes = BoxesIn(sample);
    ASSERT_EQ(labels.size(), 4);
    EXPECT_EQ(labels[0], 7);
    EXPECT_THAT(std::span(boxes[0]).last(2), ElementsAreArray(std::span(boxes[3]).first(2)));
    meetings.insert(boxes[0][2]);

    std::vector<int> expected(size_t{40} * 40, 114);
    const Tensor masks = MasksIn(sample, "masks");
    for (int object = 0; object < 4; ++object) {
      const auto [left, top, right, bottom] = boxes[object];
      for (int i = 0; i < 40 * 40; ++i) {
        const auto [y, x] = std::div(i, 40);
        const bool inside = x >= std::lround(left) && x < std::lround(right) &&
                            y >= std::lround(top) && y < std::lround(bottom);
        ASSERT_EQ(masks.Row(object).values<uint8_t>()[i], inside);
        if (inside) expected[i] = static_cast<int>(labels[object]);
      }
    }
    EXPECT_EQ(LevelsAfter("Identity", sample), expected);
    EXPECT_THAT(ValuesOf<uint8_t>(MasksIn(sample, "map")), ElementsAreArray(expected));
  }
  EXPECT_GT(meetings.size(), 10);
}

TEST(MosaicTest, OtherwiseTheSampleLiesAloneInTheMiddle) {
  const internal::EpochScope epoch(3);
  for (const char* keys : {"p: 0", "epochs: 3"}) {
    const Sample sample = MosaicOf(keys, 0);
    EXPECT_EQ(SizeIn(sample), (Size{40, 40}));
    EXPECT_THAT(BoxesIn(sample), ElementsAre(ElementsAre(10, 15, 30, 25)));
  }
}

}  // namespace
}  // namespace framefeed::test

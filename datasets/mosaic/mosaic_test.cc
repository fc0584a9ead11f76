#include <set>

#include "framefeed/core/bad_sample.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/core/options.pb.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

Picture Flat(const Shape& shape, int64_t level, Layout layout, bool is_clip) {
  const Tensor pixels = Must(Tensor::Allocate(DType::kUint8, shape));
  std::ranges::fill(pixels.values<uint8_t>(), level);
  return Must(PictureOf(pixels, layout, is_clip));
}

int64_t bad_card = -1;
std::vector<int64_t> announced;

// Sample i is 10 by 5 pixels of level i, with one object and a label map that cover all of it.
class Cards final : public Dataset, public Table {
 public:
  explicit Cards(const FreeFormOptions&) {}

  const Table& table() const override { return *this; }
  int64_t size() const override { return 100; }
  std::string NameOf(int64_t index) const override { return absl::StrCat("card ", index); }
  void WillLoad(const Request& request) const override { announced.push_back(request.index); }
  absl::StatusOr<Sample> Load(const Request& request) const override {
    const int64_t index = request.index;
    if (index == bad_card) return DataLoss("it is torn");
    return Sample{
        {{"image", Flat({5, 10, 3}, index, Layout::kTHWC, false)},
         {"boxes", Boxes{"image", {{0, 0, 10, 5}}, "objects"}},
         {"labels", Rows{ObjectsOf("image"), Tensor::Of(std::vector{index}, {1})}},
         {"masks", Masks{ObjectsOf("image"), Flat({1, 5, 10}, 1, Layout::kTHW, true)}},
         {"map",
          Masks{{"image"}, Flat({5, 10}, index, Layout::kTHW, false), Filter::kNearest, 114}}}};
  }
};

FRAMEFEED_REGISTER(Dataset, "Cards", Cards, FreeFormOptions);

Sample MosaicOf(std::string_view keys, uint64_t seed) {
  const std::string yaml =
      absl::StrCat("{name: Mosaic, dataset: {name: Cards}, size: 20, ", keys, "}");
  return Must(Must(Registry<Dataset>::Parse(yaml))
                  ->Load({.index = 7, .random = Random(seed), .context = {.epoch = 3}}));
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
  for (const char* keys : {"p: 0", "epochs: 3"}) {
    const Sample sample = MosaicOf(keys, 0);
    EXPECT_EQ(SizeIn(sample), (Size{40, 40}));
    EXPECT_THAT(BoxesIn(sample), ElementsAre(ElementsAre(10, 15, 30, 25)));
  }
}

std::shared_ptr<const Dataset> MosaicAround(std::string_view dataset) {
  return Must(
      Registry<Dataset>::Parse(absl::StrCat("{name: Mosaic, size: 20, dataset: ", dataset, "}")));
}

TEST(MosaicTest, PartnersFollowTheWeightsAndAreAnnounced) {
  // A sample of the first part would bring four cards, but that part has no weight.
  const auto mosaic = MosaicAround(
      "{name: Mix, parts: [{weight: 0, dataset: {name: Mosaic, size: 9, dataset: Cards}},"
      " {weight: 1, dataset: Cards}]}");
  for (uint64_t seed = 0; seed < 50; ++seed) {
    const Request request = {.index = 107, .random = Random(seed)};
    announced.clear();
    mosaic->WillLoad(request);
    EXPECT_THAT(announced, ::testing::SizeIs(4));
    EXPECT_EQ(LabelsIn(Must(mosaic->Load(request))), announced);
  }
}

TEST(MosaicTest, ABadPartnerIsBlamedAndAReplacementHasOthers) {
  const auto mix =
      Must(Registry<Dataset>::Parse("{name: Mix, parts: [{dataset: Cards}, {dataset: {name: "
                                    "Mosaic, size: 20, dataset: Cards}}]}"));
  const int64_t partner = LabelsIn(Must(mix->Load({.index = 107})))[2];
  bad_card = partner;
  const absl::Status status = mix->Load({.index = 107}).status();
  const bool replacement_loads = mix->Load({.index = 107, .attempt = 1}).ok();
  bad_card = -1;
  EXPECT_EQ(internal::SampleBlamedBy(status), 100 + partner);
  EXPECT_TRUE(replacement_loads);
}

TEST(MosaicTest, OneInsideAnotherHasDrawsOfItsOwn) {
  announced.clear();
  MosaicAround("{name: Mosaic, size: 9, dataset: Cards}")->WillLoad({.index = 7});
  ASSERT_EQ(announced.size(), 16);
  EXPECT_NE((std::vector{announced[1], announced[2], announced[3]}),
            (std::vector{announced[4], announced[8], announced[12]}));
}

}  // namespace
}  // namespace framefeed::test

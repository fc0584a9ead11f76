#include <algorithm>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/options.pb.h"
#include "framefeed/loader/loader.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed::test {
namespace {

// Sample i is a square of side 1 + i % 7 at level 1 + i. Every fifth fails only when it is decoded.
class Squares final : public Dataset, public Table {
 public:
  explicit Squares(const FreeFormOptions&) {}

  const Table& table() const override { return *this; }
  int64_t size() const override { return 40; }
  std::string NameOf(int64_t index) const override { return absl::StrCat(index); }

  absl::StatusOr<Sample> Load(const Request& request) const override {
    const int64_t index = request.index;
    struct Damaged : PixelSource {
      PixelFormat format() const override { return {.size = {1, 1}}; }
      absl::Status Decode(Targets, internal::RenderPass&) const override {
        return DataLoss("damaged");
      }
    };
    if (index % 5 == 0) return Sample{{{"image", Picture::Images(std::make_shared<Damaged>())}}};
    const Tensor pixels = Must(Tensor::Allocate(DType::kUint8, {1 + index % 7, 1 + index % 7, 3}));
    std::ranges::fill(pixels.values<uint8_t>(), 1 + index);
    return Sample{{{"image", Must(PictureOf(pixels))}}};
  }
};

FRAMEFEED_REGISTER(Dataset, "Squares", Squares, FreeFormOptions);

TEST(PaddingTest, EachBatchFitsItsLargestEvenIfThatIsAReplacement) {
  for (const int threads : {1, 2, 7}) {
    const std::string config = absl::StrCat(
        "{dataset: Squares, pad: true, batch_size: 3, on_error: replace, max_error_fraction: 1, "
        "threads: ",
        threads, "}");
    Loader loader = Must(Loader::Create(Must(ParseLoaderConfig(config))));
    loader.SetBadSampleHandler([](const BadSample&) {});
    int64_t samples = 0;
    for (const auto epoch = loader.StartEpoch();
         const std::optional<Batch> batch = Must(epoch->Next());) {
      const Tensor& images = batch->tensors.at("image");
      EXPECT_EQ(images.shape()[1],
                std::ranges::max(batch->tensors.at("image_size").values<int64_t>()));
      for (int64_t i = 0; i < batch->size(); ++i, ++samples) {
        const int64_t index = batch->tensors.at("index").values<int64_t>()[i];
        const int64_t side = 1 + index % 7;
        EXPECT_THAT(ValuesOf<int64_t>(batch->tensors.at("image_size").Row(i)),
                    ElementsAre(side, side));
        EXPECT_EQ(images.Row(i).Row(side - 1).Row(side - 1).values<uint8_t>()[0], 1 + index);
        EXPECT_EQ(std::ranges::count(images.Row(i).values<uint8_t>(), 0),
                  images.Row(i).size() - 3 * side * side);
      }
    }
    EXPECT_EQ(samples, 40);
  }
}

}  // namespace
}  // namespace framefeed::test

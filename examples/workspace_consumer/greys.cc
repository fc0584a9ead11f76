// A dataset whose pixels are in memory.

#include <algorithm>
#include <string>

#include "framefeed/core/config/registry.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/transforms/picture_edits.h"
#include "greys.pb.h"

namespace example {

class Greys : public framefeed::Dataset, public framefeed::Table {
 public:
  explicit Greys(const GreysOptions& options) : options_(options) {}

  const Table& table() const override { return *this; }
  int64_t size() const override { return options_.levels_size(); }
  std::string NameOf(int64_t index) const override { return "grey " + std::to_string(index); }

  absl::StatusOr<framefeed::Sample> Load(const framefeed::Request& request) const override {
    FF_ASSIGN_OR_RETURN(const auto pixels,
                        framefeed::Tensor::Allocate(framefeed::DType::kUint8, {32, 48, 3}));
    std::ranges::fill(pixels.values<uint8_t>(), options_.levels(static_cast<int>(request.index)));
    framefeed::Sample sample;
    FF_ASSIGN_OR_RETURN(sample.fields["image"], framefeed::PictureOf(pixels));
    return sample;
  }

 private:
  GreysOptions options_;
};

FRAMEFEED_REGISTER(framefeed::Dataset, "Greys", Greys, GreysOptions);

}  // namespace example

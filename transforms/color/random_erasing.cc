#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "absl/strings/numbers.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/color/noise.h"
#include "framefeed/transforms/color/random_erasing.pb.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed {
namespace {

// Without a colour it paints noise.
using Paint = std::optional<ChannelValues>;

template <typename T>
void Erase(const Rect& rect, const Paint& paint, const PictureForm& form, Random random,
           std::span<T> frame) {
  const int per_pixel = form.layout == Layout::kTHWC ? form.channels : 1;
  for (int plane = 0; plane < form.channels / per_pixel; ++plane) {
    for (int y = rect.top; y < rect.top + rect.height; ++y) {
      const int64_t first = (int64_t{plane} * form.size.height + y) * form.size.width + rect.left;
      const std::span<T> row = frame.subspan(first * per_pixel, int64_t{rect.width} * per_pixel);
      if (!paint) {
        internal::FillWithNoise(row, random);
      } else if (per_pixel == 1) {
        std::ranges::fill(row, static_cast<T>((*paint)[plane % 3]));
      } else {
        for (size_t i = 0; i < row.size(); ++i)
          row[i] = static_cast<T>((*paint)[i % per_pixel % 3]);
      }
    }
  }
}

class RandomErasing final : public PictureTransform {
 public:
  static Registry<Transform>::Result Create(const RandomErasingOptions& options) {
    const auto& texts = options.value();
    if (texts.size() == 1 && texts[0] == "random")
      return std::make_shared<RandomErasing>(options, std::nullopt);
    ChannelValues color = {};
    for (int c = 0; c < 3 && !texts.empty(); ++c) {
      const std::string& text = texts[c % texts.size()];
      if (!absl::SimpleAtof(text, &color[c]) || !std::isfinite(color[c]))
        return InvalidArgument("value must be numbers or random, not '", text, "'");
    }
    return std::make_shared<RandomErasing>(options, color);
  }

  RandomErasing(const RandomErasingOptions& options, Paint paint)
      : PictureTransform(options), options_(options), paint_(paint) {}

 private:
  absl::Status Edit(Sample&, const std::string&, Picture& picture, Random random) const override {
    const bool in_levels = picture.dtype() == DType::kUint8;
    if (picture.dtype() != DType::kFloat32 && !picture.format().is_in_levels())
      return InvalidArgument("a picture that is not 8-bit grey or RGB needs ImageToTensor first");
    if (paint_) FF_RETURN_IF_ERROR(internal::CheckFill(picture, *paint_));
    const auto is_level = [](float value) { return value >= 0 && value <= 255; };
    if (in_levels && paint_ && !std::ranges::all_of(*paint_, is_level))
      return InvalidArgument("a uint8 picture needs a value from 0 to 255");
    if (random.Real() >= options_.p()) return absl::OkStatus();
    const std::optional<Rect> drawn = DrawRect(picture.size(), random);
    if (!drawn) return absl::OkStatus();
    EditFrames(picture, [=, rect = *drawn, paint = paint_, form = picture.form()](
                            const Tensor& pixels, int64_t position) {
      in_levels ? Erase(rect, paint, form, random.Derive(position), pixels.values<uint8_t>())
                : Erase(rect, paint, form, random.Derive(position), pixels.values<float>());
      return absl::OkStatus();
    });
    return absl::OkStatus();
  }

  // Nothing if ten attempts all give one that is too large.
  std::optional<Rect> DrawRect(Size size, Random& random) const {
    for (int attempt = 0; attempt < 10; ++attempt) {
      const double area =
          random.Real(options_.scale(0), options_.scale(1)) * size.height * size.width;
      const double ratio =
          std::exp(random.Real(std::log(options_.ratio(0)), std::log(options_.ratio(1))));
      const double height = std::rint(std::sqrt(area * ratio));
      const double width = std::rint(std::sqrt(area / ratio));
      if (height < size.height && width < size.width)
        return internal::PlaceAtRandom({static_cast<int>(height), static_cast<int>(width)}, size,
                                       random);
    }
    return std::nullopt;
  }

  RandomErasingOptions options_;
  Paint paint_;
};

FRAMEFEED_REGISTER(Transform, "RandomErasing", RandomErasing, RandomErasingOptions);

}  // namespace
}  // namespace framefeed

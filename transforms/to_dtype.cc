#include "framefeed/core/config/registry.h"
#include "framefeed/render/stage.h"
#include "framefeed/transforms/base/picture_transform.h"
#include "framefeed/transforms/to_dtype.pb.h"

namespace framefeed {
namespace {

// Multiplies a float picture, and rounds it down to uint8.
void Quantize(Picture& picture, float factor) {
  // Rendering rounds to the nearest, and a whole number must not become a tie.
  constexpr float kBias = -0.4999F;
  // The renderer scales on its way to uint8 only if it reads floats, and later steps expect a uint8
  // picture's recipe to have no scale. So the scaling gets a stage of its own.
  internal::Restage(picture);
  picture.Affine({factor, factor, factor}, {kBias, kBias, kBias});
  for (internal::View& view : picture.internal_views()) view.recipe.dtype = DType::kUint8;
  internal::Restage(picture);
}

class ToDtype final : public PictureTransform {
 public:
  explicit ToDtype(const ToDtypeOptions& options)
      : PictureTransform(options),
        dtype_(options.dtype() == ToDtypeOptions::UINT8 ? DType::kUint8 : DType::kFloat32),
        scales_(options.scale()) {}

 private:
  absl::Status Edit(Sample&, const std::string&, Picture& picture, Random) const override {
    if (picture.dtype() == dtype_) return absl::OkStatus();
    if (picture.dtype() != DType::kFloat32)
      scales_ ? picture.ScaleToUnitRange() : picture.Affine({1, 1, 1}, {0, 0, 0});
    // With this factor each of the 256 levels gets an equal part of the range.
    if (dtype_ == DType::kUint8) Quantize(picture, scales_ ? 255.999F : 1);
    return absl::OkStatus();
  }

  DType dtype_;
  bool scales_;
};

FRAMEFEED_REGISTER(Transform, "ToDtype", ToDtype, ToDtypeOptions);

}  // namespace
}  // namespace framefeed

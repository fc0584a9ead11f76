#include "framefeed/core/config/registry.h"
#include "framefeed/render/stage.h"
#include "framefeed/transforms/base/picture_transform.h"
#include "framefeed/transforms/to_dtype.pb.h"

namespace framefeed {
namespace {

float WhiteOf(DType dtype) {
  if (dtype == DType::kFloat32) return 1;
  const int sign_bits = dtype == DType::kInt16 || dtype == DType::kInt32 ? 1 : 0;
  return static_cast<float>((int64_t{1} << (8 * ElementSize(dtype) - sign_bits)) - 1);
}

// Multiplies a float picture, and rounds it down to uint8.
void Quantize(Picture& picture, float factor) {
  // Rendering rounds to the nearest, and a whole number must not become a tie.
  constexpr float kBias = -0.4999F;
  // A recipe from uint8 to uint8 is expected to have no scale, so the scaling gets a stage of its
  // own, which reads floats.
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
    const float factor = scales_ ? 1 / WhiteOf(picture.dtype()) : 1;
    picture.Affine({factor, factor, factor}, {0, 0, 0});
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

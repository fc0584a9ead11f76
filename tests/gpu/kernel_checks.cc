#include <vector>

#include "framefeed/core/random.h"
#include "framefeed/kernels/gpu/row_math.h"
#include "framefeed/kernels/scalar_twin.h"
#include "framefeed/render/render.h"
#include "framefeed/tests/gpu/on_gpu.h"

namespace framefeed::test {
namespace {

using kernels::GpuFormat;
using kernels::SampleType;

int Draw(Random& random, int low, int high) { return static_cast<int>(random.Integer(low, high)); }

// NV12, P010, a JPEG's planes, or RGB.
GpuFormat DrawFormat(Random& random, Size size) {
  const int kind = Draw(random, 0, 3);
  GpuFormat format = {{.size = size,
                       .type = kind == 1 ? SampleType::kUint16 : SampleType::kUint8,
                       .packed = kind == 3},
                      kind < 2};
  format.image.orientation = {Draw(random, 0, 2) == 0, Draw(random, 0, 2) == 0,
                              Draw(random, 0, 2) == 0};
  if (kind == 3) return format;
  const auto axis = [&] {
    return kind < 2 || Draw(random, 0, 1) ? kernels::ChromaAxis{1, 0.5} : kernels::ChromaAxis{};
  };
  format.image.chroma_x = axis();
  format.image.chroma_y = axis();
  format.image.color = kernels::ColorMatrix::FromYuv(0.2126, 0.0722, kind == 1 ? 16 : 8, kind == 2);
  return format;
}

// One frame of noise, which the CPU renders by the scalar twin.
class Noise final : public PixelSource {
 public:
  Noise(const GpuFormat& format, Random& random) : format_(format) {
    for (int p = 0; p < format.plane_count(); ++p) {
      stored_[p] = Must(Tensor::Allocate(DType::kUint8, {format.RowsOf(p), format.RowBytesOf(p)}));
      for (uint8_t& byte : stored_[p].values<uint8_t>()) byte = static_cast<uint8_t>(random.Bits());
      uploaded_[p] = Must(ToDevice(stored_[p], kCuda));
    }
  }

  PixelFormat format() const override {
    return {.size = format_.image.orientation.Apply(format_.image.size)};
  }

  absl::Status Decode(Targets targets, internal::RenderPass&) const override {
    kernels::Planes planes = PlanesOf(stored_);
    std::vector<std::byte> apart[2];
    const int step = format_.sample_bytes();
    for (int k = 0; format_.paired_chroma && k < 2; ++k) {
      for (int64_t at = k * step; at < stored_[1].bytes(); at += 2 * step)
        apart[k].insert(apart[k].end(), stored_[1].data() + at, stored_[1].data() + at + step);
      planes[1 + k] = {apart[k].data(), format_.RowBytesOf(1) / 2};
    }
    for (const FrameTarget& target : targets) {
      kernels::RenderScalar(format_.image, *target.recipe, planes, target.buffer);
      FF_RETURN_IF_ERROR(target.Filled());
    }
    return absl::OkStatus();
  }

  absl::StatusOr<bool> DecodeToGpu(Targets targets, internal::GpuStaging& staging) const override {
    FF_RETURN_IF_ERROR(staging.AddDecoded(format_, PlanesOf(uploaded_),
                                          Must(staging.gpu().BorrowStream()).get(), targets));
    return true;
  }

 private:
  kernels::Planes PlanesOf(const Tensor (&tensors)[3]) const {
    kernels::Planes planes;
    for (int p = 0; p < format_.plane_count(); ++p)
      planes[p] = {tensors[p].data(), format_.RowBytesOf(p)};
    return planes;
  }

  GpuFormat format_;
  Tensor stored_[3];
  Tensor uploaded_[3];
};

Rect DrawRect(Random& random, Size size) {
  const int top = Draw(random, 0, size.height / 2);
  const int left = Draw(random, 0, size.width / 2);
  return {top, left, Draw(random, 1, size.height - top), Draw(random, 1, size.width - left)};
}

// Some are wide enough for several segments, and some shrink as far as the kernel goes, or further.
Picture DrawPicture(Random& random) {
  Size size = {Draw(random, 1, 24), Draw(random, 1, Draw(random, 0, 2) == 0 ? 1500 : 80)};
  if (Draw(random, 0, 5) == 0) std::swap(size.height, size.width);
  Picture picture =
      Picture::Clip(std::make_shared<Noise>(DrawFormat(random, size), random), {0, 0});
  if (Draw(random, 0, 1)) picture.Crop(DrawRect(random, picture.size()));
  if (Draw(random, 0, 4)) {
    EXPECT_TRUE(
        picture.TryResize({Draw(random, 1, 20), Draw(random, 1, Draw(random, 0, 1) ? 330 : 20)},
                          static_cast<Filter>(Draw(random, 0, 6))));
  }
  if (Draw(random, 0, 1)) picture.Crop(DrawRect(random, picture.size()));
  if (Draw(random, 0, 1)) picture.Flip();
  if (Draw(random, 0, 1)) {
    EXPECT_TRUE(picture.TryPad({picture.size().height + 9, picture.size().width + 40},
                               Draw(random, 0, 9), Draw(random, 0, 40), {9, 99, 199}));
    if (Draw(random, 0, 1)) picture.Crop(DrawRect(random, picture.size()));
  }
  picture.SetLayout(static_cast<Layout>(Draw(random, 0, 2)));
  return picture;
}

using Kernel = OnGpu;

TEST_F(Kernel, IsWithinOneLevelOfTheScalarTwin) {
  for (int seed = 0; seed < 400; ++seed) {
    Random random(seed);
    Picture picture = DrawPicture(random);
    const int type = seed % 4;
    if (type > 0) picture.Affine({1, 0.5, -0.25}, {0, -3, 7});
    const DType dtype =
        std::array{DType::kUint8, DType::kFloat32, DType::kFloat16, DType::kBfloat16}[type];
    const Tensor rendered = Must(internal::Render(picture, kCuda, dtype));
    ASSERT_EQ(rendered.dtype(), dtype);
    // Below 256, halves are at most 1/8 apart, and bfloat16 values 1.
    ASSERT_LE(GapBetween(rendered, Must(picture.Render())).max,
              (std::array{1.0, 0.01, 0.07, 0.51}[type]))
        << "seed " << seed;
  }
}

TEST_F(Kernel, PadsPicturesOfAnySizeToOneBatch) {
  for (int seed = 0; seed < 20; ++seed) {
    Random random(seed);
    std::vector<Picture> pictures = {DrawPicture(random), DrawPicture(random), DrawPicture(random)};
    internal::GpuStack stack = {.form = pictures[0].form(), .dtype = DType::kUint8};
    for (Picture& picture : pictures) {
      picture.SetLayout(stack.form.layout = Layout::kTHWC);
      const internal::RenderJob job = {.picture = &picture, .staged = &stack.rows.emplace_back()};
      Must(internal::Render({&job, 1}, {&gpu()}));
      stack.form.size = {std::max(stack.form.size.height, picture.size().height),
                         std::max(stack.form.size.width, picture.size().width)};
    }
    const Tensor batch = Must(internal::RenderStaged(gpu(), {&stack, 1}))[0];
    for (int row = 0; row < 3; ++row) {
      const Tensor own = Must(pictures[row].Render());
      const Tensor padded = Must(Tensor::Allocate(DType::kUint8, stack.form.shape()));
      std::ranges::fill(padded.values<uint8_t>(), 0);
      for (int t = 0; t < 2; ++t) {
        for (int y = 0; y < own.shape()[1]; ++y)
          std::ranges::copy(own.Row(t).Row(y).values<std::byte>(), padded.Row(t).Row(y).data());
      }
      ASSERT_LE(GapBetween(batch.Row(row), padded).max, 1) << "seed " << seed;
    }
  }
}

TEST(HalvesTest, RoundAsTheCompilerDoes) {
  // The step is odd, and the second value of each pair is a tie.
  for (uint64_t bits = 0; bits <= UINT32_MAX; bits += 8191) {
    for (const auto pattern :
         {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits & ~0x1FFFU) | 0x1000U}) {
      const auto value = std::bit_cast<float>(pattern);
      if (std::isnan(value)) continue;
      if (kernels::ToFloat16(value) != std::bit_cast<uint16_t>(static_cast<_Float16>(value)))
        FAIL() << value;
    }
  }
  EXPECT_TRUE(std::isnan(static_cast<float>(std::bit_cast<_Float16>(kernels::ToFloat16(NAN)))));
  // 257 and 259 lie halfway between neighbours that are 2 apart.
  EXPECT_THAT((std::array{kernels::ToBfloat16(257), kernels::ToBfloat16(259),
                          kernels::ToBfloat16(-1), kernels::ToBfloat16(NAN)}),
              ElementsAre(0x4380, 0x4382, 0xBF80, 0x7FC0));
}

}  // namespace
}  // namespace framefeed::test

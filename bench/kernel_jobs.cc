#include "framefeed/bench/kernel_jobs.h"

#include <cmath>
#include <memory>

#include "framefeed/core/random.h"
#include "framefeed/kernels/color_twins.h"
#include "framefeed/kernels/cross_fade.h"
#include "framefeed/kernels/level_twins.h"
#include "framefeed/kernels/renderer.h"
#include "framefeed/kernels/row_packing_twin.h"
#include "framefeed/kernels/run_painter.h"
#include "framefeed/kernels/scalar_twin.h"
#include "framefeed/kernels/tone_map.h"

namespace framefeed::bench {

namespace {

using kernels::ImageFormat;

template <typename T>
std::vector<T> Noise(size_t count) {
  std::vector<T> values(count);
  Random random(0);
  for (T& value : values) value = static_cast<T>(random.Bits() % 256);
  return values;
}

ImageFormat Yuv(int height, bool turned = false) {
  return {.size = {height, height * 16 / 9},
          .chroma_x = {1, 0},
          .chroma_y = {1, 0.5},
          .color = kernels::ColorMatrix::FromYuv(0.2126, 0.0722, 8, false),
          .orientation = {.transpose = turned}};
}

enum class Levels { kInterleaved, kPlanar };

// Resizes, and takes the middle. Floats come out planar. Stills build their weights on every call.
KernelJob Render(std::string name, ImageFormat format, Size resized, Size window, DType dtype,
                 Filter filter = Filter::kAntialiasLinear, Levels levels = Levels::kInterleaved) {
  PixelRecipe recipe = PixelRecipe::Identity(format.orientation.Apply(format.size), dtype);
  recipe.resized = resized;
  recipe.filter = filter;
  recipe.window = {(resized.height - window.height) / 2, (resized.width - window.width) / 2,
                   window.height, window.width};
  recipe.canvas = window;
  const auto prepare = [=](bool scalar) {
    const int64_t width = format.size.width;
    const int64_t area = format.size.height * width;
    const Tensor output =
        Tensor::Allocate(dtype, {format.channels, window.height, window.width}).value();
    return [=, samples = Noise<std::byte>(3 * area),
            renderer = kernels::Renderer(format, recipe)]() mutable {
      const kernels::Planes planes = {{{samples.data(), format.packed ? 3 * width : width},
                                       {&samples[area], width >> format.chroma_x.shift},
                                       {&samples[2 * area], width >> format.chroma_x.shift}}};
      const bool is_planar = dtype == DType::kFloat32 || levels == Levels::kPlanar;
      const FrameBuffer buffer = {output.data(), is_planar ? output.size() / 3 : 1};
      if (format.packed) renderer = kernels::Renderer(format, recipe);
      scalar ? kernels::RenderScalar(format, recipe, planes, buffer) : renderer.Run(planes, buffer);
      return output.bytes();
    };
  };
  return {std::move(name), prepare, true};
}

std::function<int64_t()> TurnHue(bool scalar) {
  return [scalar, frame = Noise<float>(size_t{3} * 224 * 224)]() mutable {
    const kernels::ColorStep step = {kernels::ColorStep::Kind::kHue, 0.1F};
    scalar ? kernels::ApplyColorStepScalar(step, frame) : kernels::ApplyColorStep(step, frame);
    return 4 * std::ssize(frame);
  };
}

std::function<int64_t()> ToneMap(bool) {
  return [rgb = Noise<float>(size_t{3} * 1280 * 720)]() mutable {
    kernels::ToneMap(kernels::HdrTransfer::kHlg, true, rgb.data(), std::ssize(rgb) / 3);
    return 4 * std::ssize(rgb);
  };
}

// A round polygon on 640x480, drawn at 1067x800.
std::function<int64_t()> DrawMask(bool) {
  std::vector<int32_t> numbers;
  for (int k = 0; k < 64; ++k)
    numbers.push_back(
        kernels::ToFineGrid(240 + 100 * (k % 2 ? std::sin(k / 10.2) : std::cos(k / 10.2))));
  PixelRecipe recipe = PixelRecipe::Identity({800, 1067}, DType::kUint8);
  recipe.source = {0, 0, 480, 640};
  recipe.filter = Filter::kNearestOpenCv;
  return [numbers, painter = kernels::RunPainter({480, 640}, recipe),
          mask = std::vector<uint8_t>(size_t{800} * 1067)]() mutable {
    const std::span<const int32_t> polygon = numbers;
    painter.Paint(kernels::RunsOfPolygons({&polygon, 1}, {480, 640}).value(), mask.data());
    return std::ssize(mask);
  };
}

using kernels::LevelPlanes;
using LevelKernel =
    std::function<void(bool scalar, const LevelPlanes& from, const LevelPlanes& to)>;

constexpr Size kLevelsSize = {256, 340};
constexpr Rect kAllLevels = {0, 0, kLevelsSize.height, kLevelsSize.width};

KernelJob OnLevels(std::string name, const LevelKernel& kernel, bool has_twin = true) {
  const auto prepare = [kernel](bool scalar) {
    const std::vector<uint8_t> noise =
        Noise<uint8_t>(size_t{3} * kLevelsSize.height * kLevelsSize.width);
    return [kernel, scalar, from = noise, to = noise]() mutable {
      kernel(scalar, {from.data(), kLevelsSize}, {to.data(), kLevelsSize});
      return std::ssize(to);
    };
  };
  return {std::move(name), prepare, has_twin};
}

void LookUp(bool scalar, const LevelPlanes& frame, const LevelPlanes&) {
  kernels::LevelTable table;
  for (int level = 0; level < 256; ++level) table[level] = 255 - level;
  for (int c = 0; c < 3; ++c)
    (scalar ? kernels::LookUpScalar : kernels::LookUp)(table, frame.Channel(c));
}

// These two store a result, so that it must be computed.
void Summarize(bool scalar, const LevelPlanes& from, const LevelPlanes& to) {
  for (int c = 0; c < 3; ++c)
    to.data[c] = (scalar ? kernels::SummarizeScalar : kernels::Summarize)(from.Channel(c)).sum;
}

void Histogram(bool, const LevelPlanes& from, const LevelPlanes& to) {
  for (int c = 0; c < 3; ++c) to.data[c] = kernels::Histogram(from.Channel(c))[0];
}

void MixChannels(bool scalar, const LevelPlanes& frame, const LevelPlanes&) {
  const auto matrix = kernels::ColorMatrix::SwapRedAndBlue();
  scalar ? kernels::MixChannelsScalar(matrix, frame)
         : kernels::MixChannels(matrix, frame, kAllLevels);
}

void TurnHueOfLevels(bool, const LevelPlanes& frame, const LevelPlanes&) {
  kernels::TurnHue(0.1, frame, kAllLevels);
}

void ThroughHsv(bool scalar, const LevelPlanes& frame, const LevelPlanes&) {
  scalar ? kernels::RgbToHsvScalar(frame) : kernels::RgbToHsv(frame, kAllLevels);
  scalar ? kernels::HsvToRgbScalar(frame) : kernels::HsvToRgb(frame, kAllLevels);
}

void Luma(bool scalar, const LevelPlanes& from, const LevelPlanes& to) {
  const std::span<const uint8_t> rgb(from.data, 3 * from.area());
  scalar ? kernels::LumaScalar(rgb, to.Channel(0)) : kernels::Luma(rgb, to.Channel(0));
}

void AddNoise(bool scalar, const LevelPlanes& frame, const LevelPlanes&) {
  const kernels::NormalNoise noise = {.sigma = 0.1F, .clip = true};
  const std::span<uint8_t> levels(frame.data, 3 * frame.area());
  scalar ? kernels::AddNoiseScalar(noise, levels) : kernels::AddNoise(noise, levels);
}

void Blur(bool scalar, const LevelPlanes& from, const LevelPlanes& to) {
  const std::vector<double> axis = {1, 0.8, 0.4, 0.13, 0.03};
  scalar ? kernels::BlurScalar({axis, axis}, from, to)
         : kernels::Blur({axis, axis}, from, to, kAllLevels);
}

void Sharpen(bool scalar, const LevelPlanes& from, const LevelPlanes& to) {
  scalar ? kernels::SharpenScalar(1.6, from, to) : kernels::Sharpen(1.6, from, to, kAllLevels);
}

// By about 20 degrees, around the middle.
constexpr Matrix2x3 kRotation = {0.94, -0.34, 54, 0.34, 0.94, -50};

LevelKernel Warping(const kernels::Warp& warp) {
  return [warp](bool scalar, const LevelPlanes& from, const LevelPlanes& to) {
    scalar ? kernels::WarpScalar(warp, from, to) : warp.Run(from, to, kAllLevels);
  };
}

std::function<int64_t()> CrossFade(bool scalar) {
  const Tensor pair = Tensor::Of(Noise<float>(size_t{2} * 3 * 224 * 224), {2, 3, 224, 224});
  return [scalar, first = pair.Row(0), second = pair.Row(1)] {
    scalar ? kernels::CrossFadeScalar(0.3, first.values<float>(), second.values<float>())
           : kernels::CrossFade(0.3F, first, second);
    return 2 * first.bytes();
  };
}

// As many samples as a frame of 340x256 has in 4:2:0.
constexpr kernels::RowsShape kRows = {.height = 384, .width = 340};

// A slope with a little noise, which packs to about half, as footage does.
std::vector<uint8_t> SmoothRows() {
  std::vector<uint8_t> levels = Noise<uint8_t>(size_t{kRows.height} * kRows.width);
  for (size_t i = 0; i < levels.size(); ++i) levels[i] = levels[i] % 6 + i % kRows.width / 2;
  return levels;
}

kernels::Plane PlaneOf(const std::vector<uint8_t>& levels) {
  return {reinterpret_cast<const std::byte*>(levels.data()), kRows.width};
}

std::function<int64_t()> PackRows(bool scalar) {
  return [scalar, levels = SmoothRows(),
          packed = std::vector<std::byte>(kRows.most_packed_bytes())]() mutable {
    return scalar ? std::ssize(kernels::PackRowsScalar(kRows, PlaneOf(levels)))
                  : kernels::PackRows(kRows, PlaneOf(levels), packed.data());
  };
}

std::function<int64_t()> UnpackRows(bool scalar) {
  std::vector<std::byte> memory(kRows.most_packed_bytes());
  const int64_t count = kernels::PackRows(kRows, PlaneOf(SmoothRows()), memory.data());
  const int64_t stride = kRows.padded_width();
  return [=, rows = std::vector<std::byte>(kRows.height * stride)]() mutable {
    const std::span<const std::byte> packed = std::span(memory).first(count);
    if (scalar) return std::ssize(kernels::UnpackRowsScalar(kRows, packed));
    return kernels::UnpackRows(kRows, packed, rows.data(), stride) ? std::ssize(rows) : 0;
  };
}

}  // namespace

std::vector<KernelJob> KernelJobs() {
  using enum kernels::Warp::Taps;
  const auto rgb = [](Size size) { return ImageFormat{.size = size, .packed = true}; };
  return {Render("TrainingCrop720", Yuv(720), {256, 455}, {224, 224}, DType::kFloat32),
          Render("TrainingCrop1080", Yuv(1080), {256, 455}, {224, 224}, DType::kFloat32),
          Render("Thumbnail720", Yuv(720), {224, 224}, {224, 224}, DType::kUint8),
          Render("FullSize720", Yuv(720), {720, 1280}, {720, 1280}, DType::kUint8),
          Render("FullSizeTurned1080", Yuv(1080, true), {1920, 1080}, {1920, 1080}, DType::kUint8),
          Render("ShrinkToPlanes720", Yuv(720), {256, 455}, {256, 455}, DType::kUint8,
                 Filter::kAntialiasLinear, Levels::kPlanar),
          Render("FullSizePlanes256", Yuv(256), {256, 455}, {256, 455}, DType::kUint8,
                 Filter::kAntialiasLinear, Levels::kPlanar),
          Render("PlanesResize", {.size = {200, 260}}, {224, 224}, {224, 224}, DType::kFloat32,
                 Filter::kLinear),
          Render("RgbCubicToPlanes", rgb({400, 480}), {224, 224}, {224, 224}, DType::kUint8,
                 Filter::kAntialiasCubic, Levels::kPlanar),
          Render("RgbShrink", rgb({280, 320}), {224, 224}, {224, 224}, DType::kFloat32),
          Render("RgbEnlarge", rgb({480, 640}), {800, 1067}, {800, 1067}, DType::kFloat32),
          Render("RgbToFloats", rgb({480, 854}), {480, 854}, {480, 854}, DType::kFloat32),
          Render("PlanesToFloats", {.size = {224, 224}}, {224, 224}, {224, 224}, DType::kFloat32),
          Render("MaskEnlarge", {.size = {480, 640}, .channels = 1}, {800, 1067}, {800, 1067},
                 DType::kUint8, Filter::kNearest),
          OnLevels("LookUp", LookUp),
          OnLevels("Summarize", Summarize),
          OnLevels("Histogram", Histogram, /*has_twin=*/false),
          OnLevels("MixChannels", MixChannels),
          OnLevels("TurnHueOfLevels", TurnHueOfLevels, /*has_twin=*/false),
          OnLevels("ThroughHsv", ThroughHsv),
          OnLevels("Luma", Luma),
          OnLevels("AddNoise", AddNoise),
          OnLevels("Blur", Blur),
          OnLevels("Sharpen", Sharpen),
          OnLevels("WarpNearest", Warping({kRotation, kOne})),
          OnLevels("WarpLinear", Warping({kRotation, kTwo})),
          OnLevels("WarpCubic", Warping({kRotation, kFour})),
          OnLevels("ShearAcrossCubic", Warping({{.xy = 0.21}, kFour})),
          OnLevels("ShearDownCubic", Warping({{.yx = 0.21}, kFour})),
          {"PackRows", PackRows, true},
          {"UnpackRows", UnpackRows, true},
          {"CrossFade", CrossFade, true},
          {"TurnHue", TurnHue, true},
          {"ToneMap720", ToneMap},
          {"DrawMask", DrawMask}};
}

}  // namespace framefeed::bench

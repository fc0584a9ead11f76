#include <algorithm>

#include "framefeed/bench/inputs.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/picture_edits.h"
#include "framefeed/transforms/transform.h"

namespace framefeed::bench {
namespace {

// Applies a transform, and renders the sample's pictures.
void Run(benchmark::State& state, const char* yaml, const Sample& input, int64_t items) {
  const auto transform = Registry<Transform>::Parse(yaml).value();
  const BufferPool pool(1);
  uint64_t seed = 0;
  int64_t bytes = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    Sample sample = input;
    Check(transform->Apply(sample, Random(seed++)));
    for (const auto& [key, value] : sample.fields) {
      if (const auto* picture = std::get_if<Picture>(&value))
        bytes = picture->Render(&pool).value().bytes();
    }
  }
  Report(state, items, bytes);
}

// 16 RGB frames of 340x256 in memory.
Sample NoisyClip() {
  const Tensor clip = Tensor::Allocate(DType::kUint8, {16, 256, 340, 3}).value();
  std::ranges::generate(clip.values<uint8_t>(),
                        [random = Random(0)]() mutable { return random.Bits(); });
  return {.fields = {{"video", PictureOf(clip, Layout::kTHWC, true).value()}}};
}

void ApplyWithoutBoxes(benchmark::State& state, const char* yaml) {
  Run(state, yaml, NoisyClip(), 16);
}

// On that clip with two boxes.
void Apply(benchmark::State& state, const char* yaml) {
  Sample sample = NoisyClip();
  sample.fields["boxes"] = Boxes{"video", {{40, 30, 200, 180}, {150, 100, 320, 250}}};
  sample.context.bucket = Bucket{{128, 224}};
  Run(state, yaml, sample, 16);
}

// On an image of 512x512 with 13 interleaved bands of 16 bits.
void ApplyToBands(benchmark::State& state, const char* yaml) {
  const Tensor image = Tensor::Allocate(DType::kUint16, {512, 512, 13}).value();
  std::ranges::generate(image.values<uint16_t>(),
                        [random = Random(0)]() mutable { return random.Bits(); });
  Run(state, yaml, {.fields = {{"image", PictureOf(image, Layout::kTHWC, false).value()}}}, 1);
}

// On a picture of 640x640 with 16 objects, each of which has a square mask.
void ApplyToObjects(benchmark::State& state, const char* yaml) {
  const Tensor masks = Tensor::Allocate(DType::kUint8, {16, 640, 640}).value();
  for (int64_t i = 0; uint8_t& value : masks.values<uint8_t>()) {
    value = i % 640 / 160 == 1 && i / 640 % 640 / 160 == 2 ? 1 : 0;
    ++i;
  }
  Sample sample = {.fields = {{"image", PictureOf(masks.Row(0), Layout::kTHW, false).value()}}};
  sample.fields["boxes"] = Boxes("image", std::vector<BoxFormat::Box>(16), "objects");
  sample.fields["masks"] =
      Masks{{"image", "objects", {.objects = true}}, PictureOf(masks, Layout::kTHW, true).value()};
  Run(state, yaml, sample, 16);
}

// On a picture of 510x339 and one of four times that size.
void ApplyToPair(benchmark::State& state, const char* yaml) {
  Sample sample;
  for (const int64_t scale : {1, 4}) {
    const Tensor image = Tensor::Allocate(DType::kUint8, {339 * scale, 510 * scale, 3}).value();
    std::ranges::fill(image.values<uint8_t>(), 7);
    sample.fields[scale == 1 ? "low" : "high"] = PictureOf(image).value();
  }
  Run(state, yaml, sample, 1);
}
// On 8 frames of 340x256 in memory, with a label map for each.
void ApplyWithMasks(benchmark::State& state, const char* yaml) {
  const Tensor clip = Tensor::Allocate(DType::kUint8, {8, 256, 340, 3}).value();
  const Tensor maps = Tensor::Allocate(DType::kUint8, {8, 256, 340}).value();
  for (const Tensor& pixels : {clip, maps})
    std::ranges::generate(pixels.values<uint8_t>(), [i = 0]() mutable { return i++ % 340 / 100; });
  Sample sample = {.fields = {{"video", PictureOf(clip, Layout::kTHWC, true).value()}}};
  sample.fields["masks"] = Masks{{.picture_key = "video", .axes = {.frames = 8}},
                                 PictureOf(maps, Layout::kTHW, true).value()};
  Run(state, yaml, sample, 8);
}

BENCHMARK_CAPTURE(ApplyWithMasks, KeepObjects,
                  "{name: KeepObjects, transforms: [{name: RandomAffine, degrees: 25}]}");

// On a sample that names files, and has no pictures.
void ApplyToKeys(benchmark::State& state, const char* yaml) {
  const std::string image = InputImage("jpg");
  Run(state, yaml,
      {.fields = {{"label", int64_t{1}}, {"prompt", "a cat"}},
       .meta = {{"img_path", image},
                {"video_path", InputVideo(256)},
                {"frames", Opaque{.texts = {60, image}}},
                {"fps", 30.0}}},
      1);
}

BENCHMARK_CAPTURE(Apply, Resize, "{name: Resize, size: 128}");
BENCHMARK_CAPTURE(Apply, CenterCrop, "{name: CenterCrop, size: 224}");
BENCHMARK_CAPTURE(Apply, RandomCrop, "{name: RandomCrop, size: 224}");
BENCHMARK_CAPTURE(Apply, RandomResizedCrop, "{name: RandomResizedCrop, size: 224}");
BENCHMARK_CAPTURE(Apply, RandomHorizontalFlip, "{name: RandomHorizontalFlip, p: 1}");
BENCHMARK_CAPTURE(Apply, VideoToTensor, "VideoToTensor");
BENCHMARK_CAPTURE(Apply, Normalize, "[VideoToTensor, {name: Normalize, mean: 0.45, std: 0.225}]");
BENCHMARK_CAPTURE(Apply, FlexibleResize, "{name: FlexibleResize, size: 128}");
BENCHMARK_CAPTURE(Apply, FlexibleCenterCrop, "{name: FlexibleCenterCrop, size: 224}");
BENCHMARK_CAPTURE(Apply, FlexibleCropXL, "{name: FlexibleCropXL, size: 224}");
BENCHMARK_CAPTURE(Apply, AutoResizedCropVideo, "{name: AutoResizedCropVideo, size: 224}");
BENCHMARK_CAPTURE(Apply, ImageToTensor, "{name: ImageToTensor}");
BENCHMARK_CAPTURE(
    Apply, ColorJitterGeneral,
    "{name: ColorJitterGeneral, brightness: 0.4, contrast: 0.4, saturation: 0.4, hue: 0.1}");
BENCHMARK_CAPTURE(ApplyToKeys, LoadImageFromFile, "{name: LoadImageFromFile}");
BENCHMARK_CAPTURE(ApplyToKeys, LoadVideoFromFile,
                  "{name: LoadVideoFromFile, num_frames: 8, clip_duration: 1}");
BENCHMARK_CAPTURE(ApplyToKeys, LoadVideoFromFrameList,
                  "{name: LoadVideoFromFrameList, num_frames: 8, clip_duration: 1}");
BENCHMARK_CAPTURE(ApplyToBands, BandsResized, "[{name: Resize, size: 224}, ImageToTensor]");
BENCHMARK_CAPTURE(ApplyToBands, BandsRotated,
                  "[{name: RandomRotation, degrees: 30, interpolation: bilinear}, ImageToTensor]");
BENCHMARK_CAPTURE(ApplyToKeys, DecodeVideoToTensor, "{name: DecodeVideoToTensor, num_frames: 8}");
BENCHMARK_CAPTURE(ApplyToKeys, Select, "{name: Select, keys: label}");
BENCHMARK_CAPTURE(ApplyToKeys, Rename, "{name: Rename, input_key: label, output_key: y}");
BENCHMARK_CAPTURE(ApplyToKeys, TemplateStr, "{name: TemplateStr, template_str: 'see {prompt}'}");
BENCHMARK_CAPTURE(ApplyToKeys, ToTensor, "{name: ToTensor, keys: label}");
BENCHMARK_CAPTURE(Apply, Views,
                  "{name: Views, views: [{key: local, count: 8, transforms: [{name: "
                  "RandomResizedCrop, size: 96}]}]}");
BENCHMARK_CAPTURE(Apply, RandomApply,
                  "{name: RandomApply, transforms: [{name: RandomCrop, size: 224}]}");
BENCHMARK_CAPTURE(
    Apply, RandomChoice,
    "{name: RandomChoice, transforms: [{name: RandomCrop, size: 224}, {name: Resize, size: 128}]}");
BENCHMARK_CAPTURE(Apply, FitBucket, "FitBucket");
BENCHMARK_CAPTURE(Apply, ResizeWithin, "{name: ResizeWithin, scales: [333, 200]}");
BENCHMARK_CAPTURE(Apply, ResizeToBudget, "{name: ResizeToBudget, multiple: 28, max_pixels: 50176}");
BENCHMARK_CAPTURE(Apply, PadToMultiple, "{name: PadToMultiple, multiple: 32}");
BENCHMARK_CAPTURE(Apply, NormalizeLevels, "{name: NormalizeLevels, mean: 120, std: 58}");
BENCHMARK_CAPTURE(Apply, RandomCropReflected,
                  "{name: RandomCrop, size: 256, padding: 4, padding_mode: reflect}");
BENCHMARK_CAPTURE(Apply, RandAugment,
                  "{name: RandAugment, policy: rand-m7-n4-mstd0.5-inc1, interpolation: bicubic}");
BENCHMARK_CAPTURE(Apply, TrivialAugmentWide, "TrivialAugmentWide");
BENCHMARK_CAPTURE(Apply, ColorJitter,
                  "{name: ColorJitter, brightness: 0.4, contrast: 0.4, saturation: 0.4, hue: 0.1}");
BENCHMARK_CAPTURE(Apply, RandomPhotometricDistort, "RandomPhotometricDistort");
BENCHMARK_CAPTURE(Apply, GaussianBlur, "GaussianBlur");
BENCHMARK_CAPTURE(Apply, RandomGrayscale, "{name: RandomGrayscale, p: 1}");
BENCHMARK_CAPTURE(Apply, Grayscale, "Grayscale");
BENCHMARK_CAPTURE(Apply, RGB, "[Grayscale, RGB]");
BENCHMARK_CAPTURE(Apply, GaussianNoise, "GaussianNoise");
BENCHMARK_CAPTURE(Apply, RandomHSV, "RandomHSV");
BENCHMARK_CAPTURE(Apply, RandomChannelPermutation, "RandomChannelPermutation");
BENCHMARK_CAPTURE(Apply, AutoAugment, "AutoAugment");
BENCHMARK_CAPTURE(ApplyWithoutBoxes, AugMix, "AugMix");
BENCHMARK_CAPTURE(ApplyWithoutBoxes, FiveCrop, "{name: FiveCrop, size: 224}");
BENCHMARK_CAPTURE(ApplyWithoutBoxes, TenCrop, "{name: TenCrop, size: 224}");
BENCHMARK_CAPTURE(Apply, ToImage, "ToImage");
BENCHMARK_CAPTURE(Apply, ToDtype, "[ToImage, {name: ToDtype, dtype: float32, scale: true}]");
BENCHMARK_CAPTURE(Apply, UniformTemporalSubsample,
                  "{name: UniformTemporalSubsample, num_samples: 8}");
BENCHMARK_CAPTURE(Apply, RandomOrder, "{name: RandomOrder, transforms: [GaussianBlur, RandomHSV]}");
BENCHMARK_CAPTURE(Apply, RandomInvert, "{name: RandomInvert, p: 1}");
BENCHMARK_CAPTURE(Apply, RandomPosterize, "{name: RandomPosterize, p: 1, bits: 3}");
BENCHMARK_CAPTURE(Apply, RandomSolarize, "{name: RandomSolarize, p: 1}");
BENCHMARK_CAPTURE(Apply, RandomSolarizeAdd, "{name: RandomSolarizeAdd, p: 1, addition: 64}");
BENCHMARK_CAPTURE(Apply, RandomAutocontrast, "{name: RandomAutocontrast, p: 1}");
BENCHMARK_CAPTURE(Apply, RandomEqualize, "{name: RandomEqualize, p: 1}");
BENCHMARK_CAPTURE(Apply, RandomAdjustSharpness,
                  "{name: RandomAdjustSharpness, p: 1, sharpness_factor: 2}");
BENCHMARK_CAPTURE(Apply, RandomVerticalFlip, "{name: RandomVerticalFlip, p: 1}");
BENCHMARK_CAPTURE(Apply, RandomZoomOut, "{name: RandomZoomOut, p: 1}");
BENCHMARK_CAPTURE(Apply, RandomErasing,
                  "[VideoToTensor, {name: RandomErasing, p: 1, value: random}]");
BENCHMARK_CAPTURE(Apply, RandomAffine,
                  "{name: RandomAffine, degrees: 25, shear: 20, interpolation: bilinear}");
BENCHMARK_CAPTURE(Apply, RandomAffineWithoutTurn,
                  "{name: RandomAffine, degrees: 0, scale: [0.5, 1.5], interpolation: bilinear}");
BENCHMARK_CAPTURE(Apply, RandomPerspective, "{name: RandomPerspective, p: 1}");
BENCHMARK_CAPTURE(Apply, RandomRotation, "{name: RandomRotation, degrees: 30}");
BENCHMARK_CAPTURE(Apply, Pad, "{name: Pad, padding: 16}");
BENCHMARK_CAPTURE(Apply, ScaleJitter, "{name: ScaleJitter, target_size: 340}");
BENCHMARK_CAPTURE(Apply, RandomShortestSize, "{name: RandomShortestSize, min_size: [128, 192]}");
BENCHMARK_CAPTURE(Apply, RandomSizeCrop, "{name: RandomSizeCrop, min_size: 128, max_size: 256}");
BENCHMARK_CAPTURE(Apply, Letterbox, "{name: Letterbox, size: 224}");
BENCHMARK_CAPTURE(Apply, FixedSizeCrop, "{name: FixedSizeCrop, size: 300}");
BENCHMARK_CAPTURE(Apply, PaddingMask, "PaddingMask");
BENCHMARK_CAPTURE(Apply, RandomIoUCrop, "RandomIoUCrop");
BENCHMARK_CAPTURE(Apply, SanitizeBoundingBoxes, "SanitizeBoundingBoxes");
BENCHMARK_CAPTURE(ApplyToObjects, FitBoxesToMasks, "FitBoxesToMasks");
BENCHMARK_CAPTURE(Apply, ConvertBoundingBoxFormat,
                  "{name: ConvertBoundingBoxFormat, format: cxcywh}");
BENCHMARK_CAPTURE(ApplyToPair, Paired,
                  "{name: Paired, transforms: [{name: RandomCrop, size: 48}]}");
BENCHMARK_CAPTURE(Apply, PerFrame,
                  "{name: PerFrame, transforms: [{name: ColorJitter, brightness: 0.1}]}");
BENCHMARK_CAPTURE(Apply, DuringEpochs,
                  "{name: DuringEpochs, epochs: 1, transforms: [RandomHorizontalFlip]}");
BENCHMARK_CAPTURE(Apply, Compose,
                  "[{name: RandomResizedCrop, size: 224}, RandomHorizontalFlip, VideoToTensor, "
                  "{name: Normalize, mean: 0.45, std: 0.225}]");

}  // namespace
}  // namespace framefeed::bench

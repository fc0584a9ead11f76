#include <map>
#include <numeric>
#include <vector>

#include "framefeed/core/random.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/decode/internal/nvdec/cuda_frames.h"
#include "framefeed/decode/internal/nvdec/nvdec_device.h"
#include "framefeed/decode/internal/video/decode_session.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/loader/loader.h"
#include "framefeed/render/render.h"
#include "framefeed/tests/gpu/on_gpu.h"

namespace framefeed::test {
namespace {

using Samples = std::vector<int>;

// Y, then U, then V, from a planar frame or a CUDA one.
Samples SamplesOf(const AVFrame& frame, internal::Gpu& gpu) {
  const bool cuda = frame.format == AV_PIX_FMT_CUDA;
  const auto* const frames =
      cuda ? reinterpret_cast<const AVHWFramesContext*>(frame.hw_frames_ctx->data) : nullptr;
  const bool deep =
      cuda ? frames->sw_format == AV_PIX_FMT_P010 : frame.format == AV_PIX_FMT_YUV420P10;
  Samples samples;
  for (int c = 0; c < 3; ++c) {
    const int plane = cuda ? std::min(c, 1) : c;
    const int rows = c ? frame.height / 2 : frame.height;
    const int64_t pitch = frame.linesize[plane];
    std::vector<uint8_t> bytes(rows * pitch);
    if (cuda) {
      Must(gpu.driver().Copy(
          {bytes.data(), pitch, frame.data[plane], pitch, frame.width << deep, rows},
          internal::StreamOf(*frames->device_ctx)));
      Must(gpu.driver().Finish(internal::StreamOf(*frames->device_ctx)));
    }
    for (int y = 0; y < rows; ++y) {
      const uint8_t* const row = (cuda ? bytes.data() : frame.data[plane]) + y * pitch;
      for (int x = 0; x < (c ? frame.width / 2 : frame.width); ++x) {
        const int at = cuda && c ? 2 * x + c - 1 : x;
        samples.push_back(deep ? reinterpret_cast<const uint16_t*>(row)[at] >> (cuda ? 6 : 0)
                               : row[at]);
      }
    }
  }
  return samples;
}

class Decoding : public OnGpu {
 protected:
  // GPUs differ in these two, so the device is asked. Its other formats are taken for granted.
  static bool HasAv1() {
    return Must(gpu().driver().LimitsOf(internal::NvdecCodec::kAv1, 8)).supported;
  }
  static bool HasDeepH264() {
    return Must(gpu().driver().LimitsOf(internal::NvdecCodec::kH264, 10)).supported;
  }
};

TEST_F(Decoding, NvdecGivesExactlyThePlanesOfASequentialDecode) {
  // Neighbours have other headers, but may share a decoder.
  std::vector<const char*> names = {
      "baseline.mp4", "h264.mp4",       "sliced.mp4", "open_gop.mkv", "baseline.mp4",
      "hevc.mp4",     "hevc_finer.mp4", "hevc10.mp4", "vp9.webm",     "vp9_repeats.webm"};
  if (HasAv1()) names.push_back("av1.mp4");
  if (HasDeepH264()) names.push_back("h264_10.mp4");
  for (const char* name : names) {
    SCOPED_TRACE(name);
    const auto source = Must(OpenFile(Input(name)));
    const auto file = Must(internal::VideoFile::Describe(
        *Must(internal::OpenVideoStream(source, -1)), internal::VideoIndex::Method::kTable, {}));
    std::vector<int64_t> all(file->index.frames.size());
    std::iota(all.begin(), all.end(), 0);
    std::map<int64_t, Samples> expected;
    Must(internal::DecodeSession(source, file, nullptr, 1, false)
             .Decode(all, false, [&](int64_t frame, const AVFrame& pixels) {
               expected[frame] = SamplesOf(pixels, gpu());
               return absl::OkStatus();
             }));

    internal::DecodeSession session(source, file, nullptr, 1, true);
    session.Use(internal::NvdecDevice(gpu(), *file));
    for (const std::vector<int64_t>& request :
         {std::vector<int64_t>{13, 17, 21}, {0}, {1, 2}, {3, 29}, {9, 10, 11}}) {
      std::vector<int64_t> right;
      Must(session.Decode(request, false, [&](int64_t frame, const AVFrame& pixels) {
        EXPECT_EQ(pixels.format, AV_PIX_FMT_CUDA) << "NVDEC did not decode it";
        if (SamplesOf(pixels, gpu()) == expected.at(frame)) right.push_back(frame);
        return absl::OkStatus();
      }));
      EXPECT_EQ(right, request);
    }
  }
}

TEST_F(Decoding, AReaderGivesTheFramesOfTheCpuAndSaysWhoDecodedThem) {
  const std::vector<int64_t> frames = {25, 3, 3, 14};
  const std::string none;
  const std::pair<const char*, std::string> cases[] = {
      // An untagged file must not inherit the colours of the one before it.
      {"tagged.mp4", none},
      {"h264.mp4", none},
      {"rotated.mp4", none},
      {"hevc10.mp4", none},
      {"av1.mp4", HasAv1() ? none : "this GPU does not decode av1"},
      {"h264_10.mp4", HasDeepH264() ? none : "this GPU does not decode h264 with 10 bits"},
      {"tiny.mp4", "this GPU decodes h264 only from"},
      {"odd.webm", "its width or height is odd"},
      {"full444.mp4", "only for 4:2:0"},
      {"mpeg4.avi", "this is mpeg4"}};
  for (const auto& [name, reason] : cases) {
    SCOPED_TRACE(name);
    const auto reader =
        Must(VideoReader::Open(Input(name), {.width = 90, .height = 70, .device = kCuda}));
    const Tensor expected =
        Must(Must(VideoReader::Open(Input(name), {.width = 90, .height = 70}))->GetBatch(frames));
    EXPECT_LE(GapBetween(Must(reader->GetBatch(frames)), expected).max, 1);
    EXPECT_EQ(reader->FramesUploaded(), reason.empty() ? 0 : 4) << reader->CpuFallbackReason();
    EXPECT_THAT(reader->CpuFallbackReason(), HasSubstr(reason));
    Must(reader->Seek(3));
    EXPECT_LE(GapBetween(*Must(reader->Next()), expected.Row(1)).max, 1);
    EXPECT_THAT(Must(reader->GetBatch({})).shape(), ElementsAre(0, 70, 90, 3));
  }
}

TEST_F(Decoding, ALostFrameIsAnErrorAndTheOthersAreRead) {
  const auto reader = Must(VideoReader::Open(Input("damaged.mp4"), {.device = kCuda}));
  EXPECT_TRUE(Fails(reader->Get(12), kDataLoss, "frame 12 of 30 is lost"));
  EXPECT_LE(
      GapBetween(Must(reader->Get(25)), Must(Must(VideoReader::Open(Input("h264.mp4")))->Get(25)))
          .max,
      1);
}

TEST_F(Decoding, TheCpuTakesOverInTheMiddleOfARequest) {
  const std::vector<int64_t> frames = {2, 12, 25};
  const auto reader =
      Must(VideoReader::Open(Input("damaged.mp4"), {.fault_tolerance = -1, .device = kCuda}));
  const Tensor expected =
      Must(Must(VideoReader::Open(Input("h264.mp4")))->GetBatch(std::vector<int64_t>{2, 9, 25}));
  EXPECT_LE(GapBetween(Must(reader->GetBatch(frames)), expected).max, 1);
  EXPECT_EQ(reader->FramesUploaded(), 2);
}

TEST_F(Decoding, FramesThatAreRenderedAheadOfTheirBatchAreTheSame) {
  for (const char* name : {"h264.mp4", "rotated.mp4", "hevc10.mp4", "hlg.mp4"}) {
    for (const DType dtype : {DType::kUint8, DType::kFloat32, DType::kBfloat16}) {
      Picture clip = Must(Must(VideoReader::Open(Input(name), {.width = 37, .height = 21}))
                              ->Defer(std::vector<int64_t>{9, 2, 2}));
      clip.Flip();
      ASSERT_TRUE(clip.TryPad({25, 40}, 1, 2, {9, 99, 199}));
      if (dtype != DType::kUint8) clip.Affine({1, 0.5, -0.25}, {0, -3, 7});
      internal::GpuStack stack = {{internal::StagedPicture()}, clip.form(), dtype};
      const internal::RenderJob job = {.picture = &clip, .staged = stack.rows.data()};
      Must(internal::Render({&job, 1}, {.gpu = &gpu(), .for_batch = true}));
      const Tensor ahead = Must(internal::RenderStaged(gpu(), {&stack, 1}))[0].Row(0);
      const Tensor at_once = Must(ToDevice(Must(internal::Render(clip, kCuda, dtype)), {}));
      EXPECT_EQ(GapBetween(ahead, at_once).max, 0) << name << " as " << DTypeName(dtype);
    }
  }
}

TEST_F(Decoding, NvjpegIsWithinOneLevelOnAverage) {
  if (!Must(gpu().driver().HasJpegEngine())) GTEST_SKIP() << "this GPU has no JPEG engine";
  for (const char* name : {"420.jpg", "422.jpg", "444.jpg", "odd.jpg"}) {
    for (const bool bgr : {false, true}) {
      const Picture picture =
          Picture::Images(Must(OpenImage(Input(absl::StrCat("images/", name)), {.bgr = bgr})));
      internal::WorkMeter meter;
      const internal::WorkScope scope(internal::Work::kDecoding, &meter);
      EXPECT_LE(GapBetween(Must(internal::Render(picture, kCuda)), Must(picture.Render())).mean, 1)
          << name;
      EXPECT_EQ(meter.Total(internal::Work::kFramesDecodedOnGpu), 1) << name;
    }
  }
}

// Runs an epoch on both devices, and gives the GPU's stats.
LoaderStats CompareLoaders(const std::string& keys, const char* field, double mean_gap) {
  const auto make = [&](std::string_view device) {
    Loader loader = Must(Loader::Create(Must(ParseLoaderConfig(
        absl::StrCat("{threads: 3, shuffle: true, ", device, keys, "}"), Input("")))));
    loader.SetBadSampleHandler([](const BadSample&) {});
    return loader;
  };
  Loader on_gpu = make("device: cuda, float_type: float16, ");
  const auto expected = make("").StartEpoch();
  for (const auto epoch = on_gpu.StartEpoch();
       const std::optional<Batch> batch = Must(epoch->Next());) {
    const Batch reference = Must(expected->Next()).value();
    EXPECT_EQ(BytesOf(batch->tensors.at("index")), BytesOf(reference.tensors.at("index")));
    EXPECT_LE(GapBetween(batch->tensors.at(field), reference.tensors.at(field)).mean, mean_gap);
  }
  EXPECT_FALSE(Must(expected->Next()));
  return on_gpu.stats();
}

constexpr char kClips[] =
    "batch_size: 3, dataset: {name: VideoClips, list: clips.txt, sampler: {name: Strided, "
    "num_frames: 2, stride: 3}}, ";

TEST_F(Decoding, ALoaderGivesTheBatchesOfTheCpu) {
  const LoaderStats stats = CompareLoaders(
      absl::StrCat(
          kClips,
          "transforms: [{name: RandomResizedCrop, size: 32}, RandomHorizontalFlip, VideoToTensor]"),
      "video", 0.1 / 255);
  EXPECT_THAT((std::array{stats.frames_decoded_on_gpu, stats.frames_decoded_on_cpu,
                          stats.frames_not_folded}),
              HasAv1() ? ElementsAre(12, 2, 0) : ElementsAre(10, 4, 0));
}

TEST_F(Decoding, TheKernelMapsTonesAsTheCpuDoes) {
  for (const char* name : {"pq.mp4", "hlg.mp4"}) {
    const auto frame = [&](bool tone_map, Device device) {
      const VideoReaderOptions options = {
          .width = 90, .height = 70, .tone_map = tone_map, .device = device};
      return Must(Must(VideoReader::Open(Input(name), options))->Get(7));
    };
    EXPECT_LE(GapBetween(frame(true, kCuda), frame(true, {})).max, 1) << name;
    EXPECT_LE(GapBetween(frame(false, kCuda), frame(false, {})).max, 1) << name;
    EXPECT_GT(GapBetween(frame(true, kCuda), frame(false, {})).mean, 5) << name;
  }
  const LoaderStats stats = CompareLoaders(
      "batch_size: 3, dataset: {name: VideoClips, list: hdr.txt, sampler: {name: Strided, "
      "num_frames: 2}}, transforms: [{name: RandomResizedCrop, size: 32}, VideoToTensor]",
      "video", 0.2 / 255);
  EXPECT_EQ(stats.frames_decoded_on_gpu, 6);
}

TEST_F(Decoding, AChainThatDoesNotFoldRunsOnTheCpu) {
  const LoaderStats stats = CompareLoaders(
      absl::StrCat(kClips,
                   "transforms: [{name: Resize, size: 40}, {name: Resize, size: [30, 30]}]"),
      "video", 0);
  EXPECT_THAT((std::array{stats.frames_decoded_on_gpu, stats.frames_decoded_on_cpu,
                          stats.frames_not_folded}),
              ElementsAre(0, 0, 14));
}

TEST_F(Decoding, DeepPicturesAreRenderedOnTheCpuAndUploaded) {
  for (const char* mode : {"auto", "unchanged"}) {
    const LoaderStats stats =
        CompareLoaders(absl::StrCat("dataset: {name: Images, list: deep.txt, mode: ", mode,
                                    "}, transforms: [{name: Resize, size: 40}, ImageToTensor]"),
                       "image", 0.1 / 255);
    EXPECT_EQ(stats.frames_not_folded, 1) << mode;
  }
}

TEST_F(Decoding, AugmentationsRunOnTheCpuAndAreCounted) {
  const std::string clips =
      "batch_size: 3, dataset: {name: VideoClips, list: labelled.txt, sampler: {name: Strided, "
      "num_frames: 2}}, transforms: [{name: Resize, size: [30, 40]}, ";
  EXPECT_EQ(CompareLoaders(clips + "GaussianBlur]", "video", 0).frames_not_folded, 6);
  const LoaderStats mixed =
      CompareLoaders(clips + "VideoToTensor], batch_transforms: [{name: MixUp, num_classes: 3}]",
                     "video", 0.1 / 255);
  EXPECT_EQ(mixed.frames_not_folded, 6);
}

TEST_F(Decoding, BadImagesAreSkippedOrReplacedAsOnTheCpu) {
  for (const char* on_error : {"skip", "replace"}) {
    const LoaderStats stats = CompareLoaders(
        absl::StrCat("batch_size: 3, pad: true, max_error_fraction: 1, on_error: ", on_error,
                     ", dataset: {name: Images, root: images}"),
        "image", 1);
    EXPECT_EQ(stats.bad_samples, 2);
  }
}

}  // namespace
}  // namespace framefeed::test

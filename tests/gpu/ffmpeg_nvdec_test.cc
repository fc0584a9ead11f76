// Runs FFmpeg's own NVDEC code over stand-ins for the driver's libraries. They decode nothing, but
// show which picture each frame is, and count the work that a GPU would do.

#include <dlfcn.h>

#include <numeric>
#include <set>
#include <vector>

#include "absl/strings/str_split.h"
#include "framefeed/core/random.h"
#include "framefeed/decode/internal/nvdec/cuda_frames.h"
#include "framefeed/decode/internal/nvdec/nvdec_device.h"
#include "framefeed/decode/internal/video/decode_session.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/tests/gpu/emulated_gpu.h"
#include "framefeed/tests/gpu/on_gpu.h"
#include "framefeed/tests/gpu/stand_in/stand_in.h"

namespace framefeed::test {
namespace {

using Stamps = std::vector<StandIn::Stamp>;

StandIn stand_in = {.enqueue =
                        [](void* stream, std::function<void()> work) {
                          EmulatedGpu::At(0).Enqueue(stream, std::move(work));
                        },
                    .thread_is_relaxed = EmulatedGpu::ThisThreadIsRelaxed};

class FfmpegNvdec : public OnGpu {
 protected:
  // Whoever asks for a library by its bare name then gets the one that is loaded already.
  static void SetUpTestSuite() {
    for (const char* path :
         {"tests/gpu/stand_in/libcuda.so.1", "tests/gpu/stand_in/libnvcuvid.so.1"}) {
      void* const library = dlopen(path, RTLD_NOW);
      ASSERT_NE(library, nullptr) << dlerror();
      reinterpret_cast<ConnectStandIn*>(dlsym(library, "ConnectStandIn"))(&stand_in);
    }
  }

  void SetUp() override {
    stand_in.decodes_av1 = true;
    stand_in.engines = 2;
    stand_in.most_decoders = INT32_MAX;
    emulated().has_memory = nullptr;
    emulated().nvdec_library = std::make_unique<internal::NvdecLibrary>();
    Must(gpu().FreeIdleMemory());
    ASSERT_EQ(stand_in.decoders_alive, 0);
    StartCounting();
  }

  static EmulatedGpu& emulated() { return EmulatedGpu::At(0); }

  static void StartCounting() {
    std::construct_at(&stand_in.counts);
    emulated().plane_copies = 0;
  }

  // Only queues the copy, as the loader would, so a surface that is used again too soon shows.
  static void QueueStamp(const AVFrame& frame, int plane, StandIn::Stamp& stamp) {
    Must(emulated().Copy(internal::RowCopy::Flat(&stamp, frame.data[plane], sizeof(stamp)),
                         StreamOf(frame)));
  }

  static internal::Stream StreamOf(const AVFrame& frame) {
    return internal::StreamOf(
        *reinterpret_cast<AVHWFramesContext*>(frame.hw_frames_ctx->data)->device_ctx);
  }

  // A sequential decode by FFmpeg alone, as it sets hardware decoding up by default.
  static Stamps SequentialStamps(const std::string& path) {
    AVFormatContext* opened = nullptr;
    EXPECT_EQ(avformat_open_input(&opened, path.c_str(), nullptr, nullptr), 0);
    const internal::Handle<AVFormatContext, avformat_close_input> file(opened);
    avformat_find_stream_info(file.get(), nullptr);
    const int stream = av_find_best_stream(file.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    const AVCodecParameters& codec = *file->streams[stream]->codecpar;
    const internal::CodecContextPtr decoder(
        avcodec_alloc_context3(avcodec_find_decoder_by_name(avcodec_get_name(codec.codec_id))));
    avcodec_parameters_to_context(decoder.get(), &codec);
    EXPECT_EQ(av_hwdevice_ctx_create(&decoder->hw_device_ctx, AV_HWDEVICE_TYPE_CUDA, "0", nullptr,
                                     AV_CUDA_USE_CURRENT_CONTEXT),
              0);
    EXPECT_EQ(avcodec_open2(decoder.get(), nullptr, nullptr), 0);
    const internal::PacketPtr packet(av_packet_alloc());
    const internal::FramePtr frame(av_frame_alloc());
    Stamps stamps;
    for (bool more = true; more; av_packet_unref(packet.get())) {
      more = av_read_frame(file.get(), packet.get()) == 0;
      if (more && packet->stream_index != stream) continue;
      EXPECT_EQ(avcodec_send_packet(decoder.get(), more ? packet.get() : nullptr), 0);
      while (avcodec_receive_frame(decoder.get(), frame.get()) == 0) {
        QueueStamp(*frame, 0, stamps.emplace_back());
        Must(emulated().Finish(StreamOf(*frame)));
      }
    }
    return stamps;
  }

  // Makes random requests, some of which follow on from the one before, and then reads all frames.
  static void ExpectTheFramesOfASequentialDecode(const std::string& path, const Stamps& expected) {
    const auto source = Must(OpenFile(path));
    const auto file = Must(internal::VideoFile::Describe(
        *Must(internal::OpenVideoStream(source, -1)), internal::VideoIndex::Method::kTable, {}));
    const int64_t length = std::ssize(expected);
    ASSERT_EQ(std::ssize(file->index.frames), length);
    internal::DecodeSession session(source, file, nullptr, 1, true);
    session.Use(internal::NvdecDevice(gpu(), *file));
    Random random(length);
    for (int64_t request = 0, next = 0; request <= 40; ++request) {
      const bool all = request == 40;
      const int64_t stride = all ? 1 : random.Integer(1, 5);
      const int64_t count = all ? length : random.Integer(1, 6);
      if (all || next >= length || random.Real() < 0.6)
        next = all ? 0 : random.Integer(0, length - 1);
      std::vector<int64_t> frames;
      for (; next < length && std::ssize(frames) < count; next += stride) frames.push_back(next);

      Stamps wanted(length), luma(length), chroma(length);
      internal::Stream stream = nullptr;
      Must(session.Decode(frames, false, [&](int64_t frame, const AVFrame& pixels) {
        QueueStamp(pixels, 0, luma[frame]);
        QueueStamp(pixels, 1, chroma[frame]);
        stream = StreamOf(pixels);
        return absl::OkStatus();
      }));
      Must(emulated().Finish(stream));
      for (const int64_t frame : frames) wanted[frame] = expected[frame];
      ASSERT_EQ(luma, wanted) << ::testing::PrintToString(frames);
      ASSERT_EQ(chroma, wanted) << ::testing::PrintToString(frames);
    }
  }

  // Gives why the CPU had to decode, if it did.
  static std::string Read(const char* name, const std::vector<int64_t>& frames = {3, 17}) {
    const auto reader =
        Must(VideoReader::Open(Input(name), {.width = 8, .height = 8, .device = kCuda}));
    Must(reader->GetBatch(frames));
    return reader->CpuFallbackReason();
  }
};

TEST_F(FfmpegNvdec, EveryFrameIsTheOneOfASequentialDecode) {
  for (const char* name :
       {"baseline.mp4", "h264.mp4", "sliced.mp4", "open_gop.mkv", "long_runs.mp4", "hevc.mp4",
        "hevc_finer.mp4", "hevc10.mp4", "vp9.webm", "vp9_repeats.webm", "av1.mp4"}) {
    SCOPED_TRACE(name);
    const Stamps expected = SequentialStamps(Input(name));
    // Equal stamps could hide a wrong frame.
    EXPECT_EQ(std::set(expected.begin(), expected.end()).size(), expected.size());
    ExpectTheFramesOfASequentialDecode(Input(name), expected);
  }
}

// FRAMEFEED_TEST_DATA names a folder whose video/frames.tsv starts each row with a sound file.
TEST_F(FfmpegNvdec, SoAreTheFramesOfRealVideos) {
  const char* const data = std::getenv("FRAMEFEED_TEST_DATA");
  if (data == nullptr) GTEST_SKIP() << "FRAMEFEED_TEST_DATA is not set";
  const std::string folder = absl::StrCat(data, "/video/");
  const std::vector<std::string> rows =
      absl::StrSplit(Contents(folder + "frames.tsv"), '\n', absl::SkipEmpty());
  int on_nvdec = 0;
  for (const std::string& row : std::span(rows).subspan(1)) {
    const std::string path = folder + row.substr(0, row.find('\t'));
    SCOPED_TRACE(path);
    const auto reader = Must(VideoReader::Open(path, {.width = 64, .height = 64, .device = kCuda}));
    Must(reader->GetBatch(std::vector<int64_t>{0, reader->size() / 2, -1}));
    EXPECT_THAT(reader->CpuFallbackReason(),
                ::testing::Not(::testing::ContainsRegex("damaged|memory")));
    if (!reader->CpuFallbackReason().empty()) continue;
    ++on_nvdec;
    ExpectTheFramesOfASequentialDecode(path, SequentialStamps(path));
  }
  EXPECT_GT(on_nvdec, 0);
}

TEST_F(FfmpegNvdec, OnlyWantedFramesAreMappedAndEachIsCopiedOnce) {
  for (const char* name : {"h264.mp4", "open_gop.mkv", "baseline.mp4", "hevc.mp4", "vp9.webm"}) {
    SCOPED_TRACE(name);
    StartCounting();
    EXPECT_EQ(Read(name, {4, 9, 14, 19, 24, 29}), "");
    EXPECT_GT(stand_in.counts.pictures, 12);
    EXPECT_EQ(stand_in.counts.maps, 6);
    EXPECT_EQ(stand_in.counts.plane_copies, 0);
    EXPECT_EQ(emulated().plane_copies, 2 * 6);
  }
}

// A packet that stores a picture for later is mapped even if its own frame is not wanted.
TEST_F(FfmpegNvdec, StreamsThatRepeatFramesMapFewUnwantedOnes) {
  for (const auto& [name, last] : {std::pair("av1.mp4", 9), std::pair("vp9_repeats.webm", 59)}) {
    SCOPED_TRACE(name);
    StartCounting();
    EXPECT_EQ(Read(name, {last}), "");
    EXPECT_LE(stand_in.counts.maps, (last + 1) / 3);
    EXPECT_EQ(stand_in.counts.plane_copies, 0);
    EXPECT_EQ(emulated().plane_copies, 2);
  }
}

// Without reordering, a decoder would by itself map each picture as soon as it has sent it.
TEST_F(FfmpegNvdec, DecodingRunsAheadOfMapping) {
  std::vector<int64_t> frames(30);
  std::iota(frames.begin(), frames.end(), 0);
  for (const char* name : {"baseline.mp4", "hevc.mp4", "vp9.webm"}) {
    StartCounting();
    EXPECT_EQ(Read(name, frames), "") << name;
    EXPECT_EQ(stand_in.counts.maps, 30) << name;
    // Nothing follows the last picture of a run.
    EXPECT_GE(stand_in.counts.maps_with_work_queued, 27) << name;
  }
}

TEST_F(FfmpegNvdec, FilesOfOneSizeShareADecoderWhateverTheirHeaders) {
  const std::vector<const char*> kinds[] = {
      {"baseline.mp4", "h264.mp4", "sliced.mp4", "rotated.mp4"},
      {"wide.mp4"},
      {"tagged.mp4"},
      {"hevc.mp4", "hevc_finer.mp4"},
      {"vp9.webm", "vp9_repeats.webm"},
      {"av1.mp4"}};
  for (const int made : {1, 0}) {
    for (const std::vector<const char*>& names : kinds) {
      StartCounting();
      for (const char* name : names) EXPECT_EQ(Read(name), "") << name;
      EXPECT_EQ(stand_in.counts.decoders_made, made) << names[0];
    }
  }
}

TEST_F(FfmpegNvdec, IdleDecodersStayWithinThePoolsLimit) {
  // Each counts as 64 MiB of the 2 GiB, but every engine may keep three.
  for (const auto& [engines, kept] : {std::pair(2, 32), std::pair(12, 36)}) {
    stand_in.engines = engines;
    emulated().nvdec_library = std::make_unique<internal::NvdecLibrary>();
    std::vector<std::shared_ptr<VideoReader>> readers;
    for (int i = 0; i < 40; ++i) {
      readers.push_back(
          Must(VideoReader::Open(Input("h264.mp4"), {.width = 8, .height = 8, .device = kCuda})));
      Must(readers.back()->Get(0));
    }
    EXPECT_EQ(stand_in.decoders_alive, 40);
    readers.clear();
    EXPECT_EQ(stand_in.decoders_alive, kept);
  }
}

TEST_F(FfmpegNvdec, IdleDecodersGoWhenMemoryRunsOut) {
  Read("h264.mp4");
  Read("hevc.mp4");
  stand_in.most_decoders = 2;
  EXPECT_EQ(Read("vp9.webm"), "");
  EXPECT_EQ(stand_in.decoders_alive, 1);

  emulated().has_memory = [] { return stand_in.decoders_alive == 0; };
  EXPECT_TRUE(gpu().Allocate(DType::kUint8, {1 << 20}).ok());

  stand_in.most_decoders = 0;
  EXPECT_THAT(Read("h264.mp4"), HasSubstr("lack of GPU memory"));
}

TEST_F(FfmpegNvdec, NoCallRuinsACapture) {
  for (const char* name : {"h264.mp4", "hevc.mp4", "vp9.webm", "av1.mp4"})
    EXPECT_EQ(Read(name), "") << name;
  Must(gpu().FreeIdleMemory());
  EXPECT_EQ(stand_in.counts.calls_that_ruin_a_capture, 0);
  EXPECT_FALSE(EmulatedGpu::ThisThreadIsRelaxed());
}

TEST_F(FfmpegNvdec, WhatTheDeviceLacksGoesToTheCpuAndSaysWhy) {
  stand_in.decodes_av1 = false;
  EXPECT_EQ(Read("av1.mp4"), "this GPU does not decode av1");
  EXPECT_EQ(Read("h264_10.mp4"), "this GPU does not decode h264 with 10 bits");
  EXPECT_EQ(Read("tiny.mp4"), "this GPU decodes h264 only from 48x48 to 4096x4096");
  EXPECT_EQ(Read("odd.webm"), "its width or height is odd");
  EXPECT_EQ(stand_in.counts.decoders_made, 0);
}

TEST_F(FfmpegNvdec, DamageInAFrameThatIsNotMappedIsNoticed) {
  const auto reader = Must(VideoReader::Open(Input("damaged.mp4"), {.device = kCuda}));
  EXPECT_TRUE(Fails(reader->Get(15), kDataLoss, "frame 15 of 30 is lost"));
  EXPECT_THAT(reader->CpuFallbackReason(), HasSubstr("may be damaged"));
}

TEST_F(FfmpegNvdec, AMissingLibraryIsNamedOnce) {
  emulated().nvdec_library = std::make_unique<internal::NvdecLibrary>("libabsent.so.1");
  ::testing::internal::CaptureStderr();
  EXPECT_THAT(Read("h264.mp4"), HasSubstr("libabsent.so.1 cannot be loaded"));
  Read("hevc.mp4");
  EXPECT_THAT(
      ::testing::internal::GetCapturedStderr(),
      ::testing::MatchesRegex(
          "framefeed: warning: [^\n]*h264.mp4 is decoded on the CPU[^\n]*libabsent[^\n]*\n"));
}

}  // namespace
}  // namespace framefeed::test

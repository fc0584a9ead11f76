#include "framefeed/decode/audio_reader.h"

#include <cmath>
#include <cstring>

#include "framefeed/decode/video_reader.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"

namespace framefeed::test {
namespace {

// A rising tone, so that a shift of one sample shows.
constexpr char kChirp[] = "-f lavfi -i aevalsrc=0.5*sin(200*t*t+900*t)|0.3*sin(1500*t):s=44100:d=6";

std::vector<float> OracleSamples(const std::string& path, std::string_view options) {
  const std::string bytes = Ffmpeg("", path, absl::StrCat("-vn ", options, " -f f32le"));
  std::vector<float> samples(bytes.size() / 4);
  std::memcpy(samples.data(), bytes.data(), bytes.size());
  return samples;
}

double LargestError(const Tensor& actual, const std::vector<float>& expected, int64_t from) {
  double largest = 0;
  for (const float sample : actual.values<float>())
    largest = std::max<double>(largest, std::abs(sample - expected.at(from++)));
  return largest;
}

TEST(AudioReaderTest, ReadAtMostStopsWhereTheSoundEnds) {
  const std::string path = ScratchPath("six seconds.wav");
  Ffmpeg(kChirp, "", "", path);
  const AudioReader reader = Must(AudioReader::Open(path));
  const Tensor tail = Must(reader.ReadAtMost(5, 1e8));
  EXPECT_THAT(tail.shape(), ElementsAre(1, 44100));
  EXPECT_LT(
      LargestError(tail, OracleSamples(path, "-af aresample=ochl=mono:rematrix_maxval=1"), 220500),
      1e-3);
  EXPECT_THAT(Must(reader.ReadAtMost(1, 3)).shape(), ElementsAre(1, 88200));
  EXPECT_THAT(Must(reader.ReadAtMost(9, 10)).shape(), ElementsAre(1, 0));
}

TEST(AudioReaderTest, SpansEqualTheSameSamplesOfAWholeDecode) {
  const std::pair<const char*, const char*> kinds[] = {{"a.mp4", "-c:a aac -aac_pns 0"},
                                                       {"b.mov", "-c:a pcm_s16le"},
                                                       {"c.mkv", "-c:a flac"},
                                                       {"d.webm", "-c:a libopus"},
                                                       {"e.ts", "-c:a mp2"},
                                                       {"f.mp3", ""},
                                                       {"g.wav", ""},
                                                       {"h.avi", "-c:a libmp3lame"}};
  for (const auto& [name, codec] : kinds) {
    const std::string path = ScratchPath(name);
    Ffmpeg(kChirp, "", codec, path);
    const std::vector<float> expected =
        OracleSamples(path, "-af aresample=16000:ochl=mono:rematrix_maxval=1");
    const AudioReader reader = Must(AudioReader::Open(path, {.sample_rate = 16000}));
    const Tensor all = Must(reader.ReadAll());
    EXPECT_THAT(all.shape(), ElementsAre(1, expected.size())) << name;
    EXPECT_LT(LargestError(all, expected, 0), 1e-3) << name;
    for (const double start : {0.0, 0.7, 3.25, 5.0}) {
      const Tensor span = Must(reader.Read(start, start + 0.5));
      EXPECT_THAT(span.shape(), ElementsAre(1, 8000));
      EXPECT_LT(LargestError(span, expected, std::llround(start * 16000)), 1e-3)
          << name << " from " << start;
    }
  }
}

TEST(AudioReaderTest, SoundLinesUpWithTheFrames) {
  // The sound starts half a second after the picture, and the file's clock at 7 s.
  const std::string path =
      MakeClip("late.mkv", 60,
               absl::StrCat("-itsoffset 0.5 ", kChirp, " -c:a pcm_f32le -output_ts_offset 7"));
  const std::vector<float> left = OracleSamples(path, "-af pan=mono|c0=c0");
  const AudioReader reader = Must(AudioReader::Open(path, {.channels = 0}));
  EXPECT_EQ(reader.sample_rate(), 44100);
  EXPECT_NEAR(reader.start_time(), 0.5, 1e-9);
  const double frame_30 = Must(Must(VideoReader::Open(path))->Timestamp(30)).start;
  EXPECT_EQ(LargestError(Must(reader.Read(frame_30, 1.5)).Row(0), left, 22050), 0);
  EXPECT_THAT(ValuesOf<float>(Must(reader.Read(-1, 0.5))), ::testing::Each(0));
  EXPECT_THAT(ValuesOf<float>(Must(reader.Read(100, 101))), ::testing::Each(0));
}

TEST(AudioReaderTest, Errors) {
  const absl::Status silent = AudioReader::Open(MakeClip("silent.mp4", 3)).status();
  EXPECT_TRUE(Fails(silent, kDataLoss, "silent.mp4: it has no audio stream"));
  EXPECT_TRUE(IsNoAudio(silent));
  EXPECT_FALSE(IsNoAudio(DataLoss(silent.message())));
  const AudioReader reader = Must(AudioReader::Open(MakeClip("sound.mp4", 3, kChirp)));
  EXPECT_TRUE(Fails(reader.Read(2, 1), kInvalid, "not a time span"));
  EXPECT_TRUE(Fails(reader.Read(0, 1e8), kLimit, "16 GiB"));
}

}  // namespace
}  // namespace framefeed::test

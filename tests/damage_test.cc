#include <filesystem>
#include <numeric>
#include <stdexcept>

#include "framefeed/core/random.h"
#include "framefeed/decode/audio_reader.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"

namespace framefeed::test {
namespace {

std::vector<int64_t> AllOf(const VideoReader& reader) {
  std::vector<int64_t> frames(reader.size());
  std::iota(frames.begin(), frames.end(), 0);
  return frames;
}

bool IsAboutTheFile(const absl::Status& status) {
  return status.ok() || ((absl::IsDataLoss(status) || absl::IsResourceExhausted(status)) &&
                         status.message().starts_with("changed: "));
}

// Run under ASan, and within the test's time limit, this rules out crashes and hangs.
TEST(DamageTest, TruncationsAndByteChangesEndInFramesOrATypedError) {
  const std::pair<const char*, const char*> kinds[] = {
      {"a.mp4", "-c:v libx264 -g 12 -movflags faststart"},
      {"b.mp4", "-c:v libx265 -g 12 -movflags frag_keyframe"},
      {"c.mkv", "-c:v libx264 -g 12"},
      {"d.ts", "-c:v libx264 -g 12"},
      {"e.avi", "-c:v mpeg4 -bf 2"},
      {"f.webm", "-c:v libvpx-vp9 -cpu-used 5 -g 12"},
      {"g.mp4", "-c:v libsvtav1 -preset 11 -movflags faststart"},
      {"h.mpg", "-c:v mpeg2video -bf 2"}};
  int opened = 0;
  for (const auto& [name, options] : kinds) {
    const std::string whole =
        Contents(MakeClip(name, 36, absl::StrCat("-f lavfi -i sine=d=1.2 ", options)));
    for (int seed = 0; seed < SettingOr("FRAMEFEED_SEEDS", 60); ++seed) {
      SCOPED_TRACE(absl::StrCat(name, ", seed ", seed));
      Random random(seed);
      std::string bytes = whole;
      if (seed % 3 == 0) bytes.resize(random.Integer(0, std::ssize(bytes) - 1));
      // Headers are small, so half of the changes aim at them.
      const int64_t reach = seed % 2 == 0 ? std::ssize(whole) - 1 : 2000;
      for (int64_t changes = seed % 3 == 0 ? 0 : random.Integer(1, 12); changes > 0; --changes) {
        bytes[random.Integer(0, reach)] = static_cast<char>(random.Bits());
      }
      const auto source = MemorySource("changed", bytes);
      const auto audio = AudioReader::Open(source, {.sample_rate = 16000});
      const absl::Status sound = audio.ok() ? audio->Read(0.3, 0.9).status() : audio.status();
      EXPECT_TRUE(IsAboutTheFile(sound)) << sound;
      const auto reader = VideoReader::Open(
          source, {.width = 32, .height = 32, .threads = 1 + seed / 6 % 2, .fault_tolerance = -1});
      const absl::Status frames =
          reader.ok() ? (*reader)->GetBatch(AllOf(**reader)).status() : reader.status();
      EXPECT_TRUE(IsAboutTheFile(frames)) << frames;
      opened += frames.ok();
    }
  }
  EXPECT_GT(opened, 4 * SettingOr("FRAMEFEED_SEEDS", 60));
}

// The frames that fail when each is asked for alone; all others must equal the undamaged ones.
std::vector<int64_t> LostFrames(const std::string& whole, const std::string& damaged, int threads) {
  const auto good = Must(VideoReader::Open(whole));
  const Tensor expected = Must(good->GetBatch(AllOf(*good)));
  const auto reader = Must(VideoReader::Open(damaged, {.threads = threads}));
  std::vector<int64_t> order = AllOf(*reader);
  Random(threads).Shuffle(std::span(order));
  std::vector<int64_t> lost;
  for (const int64_t i : order) {
    const absl::StatusOr<Tensor> frame = reader->Get(i);
    if (frame.ok()) {
      EXPECT_EQ(Compare(BytesOf(*frame), BytesOf(expected.Row(i))).max, 0) << "frame " << i;
    } else {
      EXPECT_TRUE(Fails(frame, kDataLoss, absl::StrCat(damaged, ": frame ", i, " of")));
      lost.push_back(i);
    }
  }
  std::ranges::sort(lost);
  return lost;
}

constexpr char kSteady[] =
    "-c:v libx264 -x264-params keyint=12:scenecut=0:b-adapt=0 -movflags faststart";

// Breaks the framing of the packet that starts the third group of pictures, or of one after it.
std::string Break(const std::string& path, const std::string& name, int packets_later) {
  std::string damaged = ScratchPath(name);
  Ffmpeg("", path, absl::StrCat("-c copy -bsf:v noise=amount=eq(n\\,", 24 + packets_later, ")"),
         damaged);
  return damaged;
}

TEST(DamageTest, ABadPacketCostsOnlyWhatDependsOnItAndRenumbersNothing) {
  const std::string whole = MakeClip("whole.mp4", 60, kSteady);
  for (const std::string name : {"bad.mp4", "bad.mkv"}) {
    for (const int threads : {1, 3}) {
      SCOPED_TRACE(absl::StrCat(name, " ", threads));
      EXPECT_EQ(Must(VideoReader::Open(Break(whole, name, 1)))->size(), 60);
      EXPECT_THAT(LostFrames(whole, Break(whole, name, 1), threads),
                  ElementsAre(25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35));
      EXPECT_EQ(LostFrames(whole, Break(whole, name, 0), threads).size(), 12);
    }
  }
}

std::string PacketOf(const std::string& path, int number) {
  return Ffmpeg("", path,
                absl::StrCat("-map 0:v -c copy -bsf:v noise=drop=not(eq(n\\,", number,
                             ")) -copyinkf -f data"));
}

// Fills one packet with zeros, as a failed download or a recovered disk leaves it.
std::string WithZeroedPacket(const std::string& path, int number) {
  const std::string packet = PacketOf(path, number);
  std::string bytes = Contents(path);
  bytes.replace(bytes.find(packet), packet.size(), packet.size(), '\0');
  return WriteScratch("zeroed", bytes);
}

// The decoder meets damage near a packet's end last, when other threads are furthest ahead.
TEST(DamageTest, DamageThatFfmpegReportsIsAnErrorOnAnyNumberOfThreads) {
  for (const char* encoder :
       {"libx264 -preset ultrafast -bf 2", "libx264 -preset veryfast", "mpeg4 -bf 2 -q:v 3"}) {
    const std::string whole =
        MakeClip("large.mp4", 12, absl::StrCat("-g 12 -c:v ", encoder), "640x360");
    const auto good = Must(VideoReader::Open(whole));
    const Tensor expected = Must(good->GetBatch(AllOf(*good)));
    int reported = 0;
    for (int number = 1; number < 12; ++number) {
      const std::string packet = PacketOf(whole, number);
      std::string bytes = Contents(whole);
      bytes.replace(bytes.find(packet) + packet.size() * 7 / 8, 5, "\xFF\xFF\xFF\xFF\xFF");
      const std::string damaged = WriteScratch("late.mp4", bytes);
      try {
        Ffmpeg("-xerror -threads 1", damaged, "-f null");
        continue;
      } catch (const std::runtime_error&) {
        ++reported;
      }
      for (int64_t last = 3; last < 12; ++last) {
        const auto reader = Must(VideoReader::Open(damaged, {.threads = last % 2 == 0 ? 3 : 6}));
        const absl::StatusOr<Tensor> frames =
            reader->GetBatch(std::vector{last - 2, last - 1, last});
        for (int64_t row = 0; row < 3 && frames.ok(); ++row) {
          EXPECT_TRUE(BytesOf(frames->Row(row)) == BytesOf(expected.Row(last - 2 + row)))
              << encoder << ", packet " << number << ", frame " << last - 2 + row;
        }
      }
    }
    EXPECT_GT(reported, 0) << encoder;
  }
}

TEST(DamageTest, AZeroedPacketRenumbersNothing) {
  const std::pair<const char*, const char*> kinds[] = {{"a.mp4", "libx264"},
                                                       {"a.mkv", "libx264"},
                                                       {"a.flv", "libx264"},
                                                       {"a.avi", "libx264"},
                                                       {"b.mp4", "libx265"},
                                                       {"b.mkv", "libx265"},
                                                       {"c.mp4", "libsvtav1 -preset 11"},
                                                       {"d.webm", "libvpx-vp9 -cpu-used 5"},
                                                       {"d.ivf", "libvpx"},
                                                       {"e.avi", "mpeg4"},
                                                       {"f.mov", "mjpeg"},
                                                       {"g.mkv", "mpeg2video -bf 2"},
                                                       {"g.avi", "mpeg2video -bf 2"}};
  for (const auto& [name, encoder] : kinds) {
    const std::string whole = MakeClip(name, 48, absl::StrCat("-g 16 -c:v ", encoder));
    for (const int packet : {1, 7, 16, 21, 47}) {
      SCOPED_TRACE(absl::StrCat(name, ", packet ", packet));
      const std::string zeroed = WithZeroedPacket(whole, packet);
      ASSERT_EQ(Must(VideoReader::Open(zeroed))->size(), 48);
      EXPECT_THAT(LostFrames(whole, zeroed, 1).size(),
                  ::testing::AllOf(::testing::Ge(1), ::testing::Le(24)));
    }
  }
}

TEST(DamageTest, IndexingByDecodingKeepsThePlaceOfLostFrames) {
  const std::string whole = MakeClip("whole.mp4", 60, kSteady);
  const auto good = Must(VideoReader::Open(whole));
  const auto reader =
      Must(VideoReader::Open(Break(whole, "bad.mp4", 1), {.index_by_decoding = true}));
  ASSERT_EQ(reader->size(), 60);
  EXPECT_TRUE(Fails(reader->Get(30), kDataLoss, "frame 30"));
  for (const int64_t i : {23, 24, 36, 59}) {
    EXPECT_EQ(Compare(BytesOf(Must(reader->Get(i))), BytesOf(Must(good->Get(i)))).max, 0) << i;
  }
}

TEST(DamageTest, AFileCutShortKeepsItsNumbers) {
  const std::string whole = MakeClip("whole.mp4", 60, kSteady);
  const std::string bytes = Contents(whole);
  for (size_t percent = 30; percent < 100; percent += 7) {
    const std::string cut = WriteScratch("cut.mp4", bytes.substr(0, bytes.size() * percent / 100));
    const int64_t length = Must(VideoReader::Open(cut))->size();
    EXPECT_LT(length, 60);
    for (const int64_t frame : LostFrames(whole, cut, 1)) EXPECT_GE(frame, length - 4);
  }
}

TEST(DamageTest, FaultToleranceCountsItsSubstitutes) {
  const std::string damaged = Break(MakeClip("whole.mp4", 60, kSteady), "bad.mp4", 1);
  const auto reader = Must(VideoReader::Open(damaged, {.fault_tolerance = 2}));
  const Tensor frames = Must(reader->GetBatch(std::vector<int64_t>{30, 24, 33, 30, 40}));
  for (const int row : {0, 2, 3})
    EXPECT_EQ(Compare(BytesOf(frames.Row(row)), BytesOf(frames.Row(1))).max, 0);
  EXPECT_GT(Compare(BytesOf(frames.Row(4)), BytesOf(frames.Row(1))).max, 0);
  EXPECT_THAT(reader->SubstitutedFrames(), ElementsAre(30, 33));
  EXPECT_TRUE(Fails(reader->Get(31), kLimit, "allows 2"));

  const std::vector<int64_t> all = AllOf(*reader);
  EXPECT_TRUE(Must(VideoReader::Open(damaged, {.fault_tolerance = 0.19}))->GetBatch(all).ok());
  EXPECT_TRUE(Fails(Must(VideoReader::Open(damaged, {.fault_tolerance = 0.18}))->GetBatch(all),
                    kLimit, "allows 10"));
}

TEST(DamageTest, WhatIsNoVideoIsRefusedByName) {
  const std::string clip = MakeClip("whole.mp4", 30);
  const std::string sound = ScratchPath("sound.mp4");
  Ffmpeg("-f lavfi -i sine=d=1", "", "", sound);
  const std::pair<std::string, std::string> cases[] = {
      {WriteScratch("empty.mp4", ""), "empty"},
      {WriteScratch("page.mp4", "<!DOCTYPE html><html><body>Not found</body></html>"),
       "not a video"},
      {WriteScratch("headless.mp4", Contents(clip).substr(0, 3000)), "moov"},
      {sound, "no video stream"},
      // A playlist must not make the reader open the file that it names.
      {WriteScratch("list.mp4", absl::StrCat("ffconcat version 1.0\nfile whole.mp4\n")), "concat"},
  };
  std::filesystem::current_path(ScratchPath(""));
  for (const auto& [path, cause] : cases) {
    EXPECT_TRUE(Fails(VideoReader::Open(path), kDataLoss, path));
    EXPECT_TRUE(Fails(VideoReader::Open(path), kDataLoss, cause));
  }
}

}  // namespace
}  // namespace framefeed::test

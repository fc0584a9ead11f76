// What a read costs must not grow with its place in a video. Bytes read stand for the cost here.

#include "framefeed/decode/video_reader.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/counting_source.h"
#include "framefeed/tests/support/ffmpeg_command.h"

namespace framefeed::test {
namespace {

// Two seconds with sound, repeated to four minutes.
std::string LongVideo(const std::string& name, const std::string& options = "") {
  static const std::string part = MakeClip(
      "part.mp4", 60, "-f lavfi -i sine=f=440:d=2:r=48000 -c:v libx264 -g 30 -crf 10 -c:a aac");
  return Remux(part, name, "-stream_loop 119", options);
}

TEST(LongVideosTest, MatroskaIsEnteredAtAClusterWithOrWithoutCues) {
  for (const std::string& path : {LongVideo("cues.mkv"), LongVideo("live.mkv", "-live 1")}) {
    const std::string folder = path + ".cache";
    const auto whole =
        Must(VideoReader::Open(path, {.index_cache = std::make_shared<IndexCache>(folder)}));
    const auto source = std::make_shared<CountingSource>(Must(OpenFile(path)));
    const auto reader =
        Must(VideoReader::Open(source, {.index_cache = std::make_shared<IndexCache>(folder)}));
    for (const int64_t frame : {7000, 3010, 7199}) {
      source->bytes_read = 0;
      // The video repeats, and its first group is reached without a seek.
      EXPECT_TRUE(BytesOf(Must(reader->Get(frame))) == BytesOf(Must(whole->Get(frame % 60))));
      EXPECT_LT(source->bytes_read, source->size() / 30) << path << frame;
    }
  }
}

TEST(LongVideosTest, SoundIsFoundWithoutTheHeaderOrAScan) {
  for (const std::string& path : {LongVideo("sound.mp4"), LongVideo("sound.mkv", "-live 1")}) {
    const auto source = std::make_shared<CountingSource>(Must(OpenFile(path)));
    const VideoReaderOptions options = {.index_cache = std::make_shared<IndexCache>("")};
    Must(Must(VideoReader::Open(source, options))->Audio());
    const AudioReader alone = Must(AudioReader::Open(path));
    for (const double start : {0.0, 100.3, 236.0}) {
      source->bytes_read = 0;
      const AudioReader sound = Must(Must(VideoReader::Open(source, options))->Audio());
      EXPECT_TRUE(BytesOf(Must(sound.Read(start, start + 1))) ==
                  BytesOf(Must(alone.Read(start, start + 1))));
      // The MP4's header alone has over 200 kB.
      EXPECT_LT(source->bytes_read, path.ends_with("mp4") ? 30'000 : source->size() / 25)
          << path << start;
    }
  }
}

TEST(LongVideosTest, ReadersOfOneFileShareABoundedPoolOfDecoders) {
  const VideoReaderOptions options = {
      .threads = 1, .index_cache = std::make_shared<IndexCache>("", 1 << 20, /*open_readers=*/1)};
  const std::string paths[] = {MakeClip("a.ts", 60), MakeClip("b.ts", 60)};
  const auto needs_its_own_source = [&](const std::string& path, int64_t frame) {
    const auto source = std::make_shared<CountingSource>(Must(OpenFile(path)));
    const Tensor pixels = Must(Must(VideoReader::Open(source, options))->Get(frame));
    EXPECT_TRUE(BytesOf(pixels) == BytesOf(Must(Must(VideoReader::Open(path))->Get(frame))));
    return source->bytes_read > 0;
  };
  for (const std::string& path : {paths[0], paths[1], paths[0]}) {
    // A file's decoder is kept from its second use on.
    EXPECT_TRUE(needs_its_own_source(path, 50));
    EXPECT_TRUE(needs_its_own_source(path, 20));
    EXPECT_FALSE(needs_its_own_source(path, 40));
  }
}

}  // namespace
}  // namespace framefeed::test

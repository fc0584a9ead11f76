#include "framefeed/decode/internal/video/parallel_decode.h"

#include "framefeed/core/threads/interrupt.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/counting_source.h"
#include "framefeed/tests/support/ffmpeg_command.h"

namespace framefeed::test {
namespace {

const std::string& OpenGroupsClip() {
  static const std::string path =
      MakeClip("open.mp4", 240,
               "-c:v libx264 -preset veryfast -g 20 -x264-params open-gop=1:scenecut=0", "480x270");
  return path;
}

std::shared_ptr<const internal::VideoFile> Described(
    const std::shared_ptr<const ByteSource>& source) {
  return Must(internal::VideoFile::Describe(*Must(internal::OpenVideoStream(source, -1)),
                                            internal::VideoIndex::Method::kTable, {}));
}

std::vector<int64_t> EverySeventh() {
  std::vector<int64_t> frames;
  for (int64_t frame = 5; frame < 240; frame += 7) frames.push_back(frame);
  return frames;
}

TEST(ParallelDecodeTest, OnlyMuchAndEvenWorkIsSpread) {
  const auto file = Described(Must(OpenFile(OpenGroupsClip())));
  EXPECT_EQ(GroupsWorthThreads(file->index, EverySeventh()).size(), 12);
  EXPECT_TRUE(GroupsWorthThreads(file->index, std::vector<int64_t>{0, 20, 40, 60}).empty());
  EXPECT_TRUE(GroupsWorthThreads(file->index, std::vector<int64_t>{1, 5, 18}).empty());
}

TEST(ParallelDecodeTest, GivesTheFramesOfASequentialDecode) {
  for (const std::string& path : {OpenGroupsClip(), Remux(OpenGroupsClip(), "open.mkv"),
                                  Remux(OpenGroupsClip(), "open.ts")}) {
    const auto sequential = Must(VideoReader::Open(path, {.threads = 1}));
    std::vector<Tensor> all;
    while (const auto frame = Must(sequential->Next())) all.push_back(*frame);
    const std::vector<int64_t> frames = EverySeventh();
    const Tensor batch = Must(Must(VideoReader::Open(path, {.threads = 3}))->GetBatch(frames));
    for (int64_t i = 0; i < std::ssize(frames); ++i)
      EXPECT_TRUE(BytesOf(batch.Row(i)) == BytesOf(all[frames[i]])) << path << " " << frames[i];
  }
}

TEST(ParallelDecodeTest, DamageCostsTheSameFramesAsOnOneThread) {
  std::string bytes = Contents(OpenGroupsClip());
  const auto packet = Described(Must(OpenFile(OpenGroupsClip())))->index.packets[101];
  bytes.replace(packet.position, packet.size, packet.size, '\0');
  const auto open = [&](int threads, double tolerance) {
    return Must(VideoReader::Open(MemorySource("torn", bytes),
                                  {.threads = threads, .fault_tolerance = tolerance}));
  };
  const auto one = open(1, -1);
  const auto several = open(3, -1);
  EXPECT_TRUE(BytesOf(Must(several->GetBatch(EverySeventh()))) ==
              BytesOf(Must(one->GetBatch(EverySeventh()))));
  EXPECT_EQ(several->SubstitutedFrames(), one->SubstitutedFrames());
  EXPECT_TRUE(Fails(open(3, 0)->GetBatch(EverySeventh()), kDataLoss, "is lost"));
}

TEST(ParallelDecodeTest, AFailedReadOrAnInterruptEndsTheCall) {
  const auto source = std::make_shared<CountingSource>(Must(OpenFile(OpenGroupsClip())));
  const auto reader = Must(VideoReader::Open(source, {.threads = 3}));
  source->failing = true;
  EXPECT_TRUE(Fails(reader->GetBatch(EverySeventh()), absl::StatusCode::kUnavailable, "away"));
  source->failing = false;
  {
    const InterruptScope scope([polls = 0]() mutable { return ++polls > 5; });
    EXPECT_TRUE(absl::IsCancelled(reader->GetBatch(EverySeventh()).status()));
  }
  EXPECT_TRUE(reader->GetBatch(EverySeventh()).ok());
}

}  // namespace
}  // namespace framefeed::test

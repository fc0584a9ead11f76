// Whichever read fails, the outcome is that failure or the right result: never a verdict on the
// file.

#include <functional>

#include "framefeed/decode/audio_reader.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"

namespace framefeed::test {
namespace {

using Source = std::shared_ptr<const ByteSource>;

class FailingOnce final : public ByteSource {
 public:
  FailingOnce(Source inner, int good_reads) : left(good_reads), inner_(std::move(inner)) {}

  const std::string& name() const override { return inner_->name(); }
  int64_t size() const override { return inner_->size(); }
  absl::StatusOr<int64_t> ReadAt(int64_t offset, std::span<std::byte> buffer) const override {
    return left-- == 0 ? Unavailable("reset") : inner_->ReadAt(offset, buffer);
  }

  mutable int left;

 private:
  Source inner_;
};

void FailEachRead(const std::string& path,
                  const std::function<absl::StatusOr<Tensor>(Source)>& read) {
  const Source file = Must(OpenFile(path));
  const Tensor expected = Must(read(file));
  for (int good_reads = 0;; ++good_reads) {
    const auto source = std::make_shared<FailingOnce>(file, good_reads);
    const absl::StatusOr<Tensor> result = read(source);
    const bool right =
        result.ok() && result->shape() == expected.shape() && BytesOf(*result) == BytesOf(expected);
    ASSERT_TRUE(right || absl::IsUnavailable(result.status()))
        << path << ", read " << good_reads << ": " << result.status();
    if (source->left >= 0) return;
  }
}

TEST(FailedReadsTest, Images) {
  std::vector<std::string> paths;
  for (const char* name : {"a.jpg", "a.png", "a.webp", "a.tiff", "a.bmp", "a.gif"})
    paths.push_back(MakeClip(name, 1, ""));
  const std::string jpeg = Contents(paths[0]);
  constexpr char kTurned[] =
      "\xFF\xE1\0\x22"
      "Exif\0\0MM\0\x2A\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
  paths.push_back(
      WriteScratch("turned.jpg",
                   jpeg.substr(0, 2) + std::string(kTurned, sizeof(kTurned) - 1) + jpeg.substr(2)));
  ASSERT_THAT(Must(ReadImage(paths.back())).shape(), ElementsAre(96, 64, 3));
  for (const std::string& path : paths) {
    FailEachRead(path, [](Source source) -> absl::StatusOr<Tensor> {
      FF_ASSIGN_OR_RETURN(auto pixels, OpenImage(std::move(source)));
      return Picture::Images(std::move(pixels)).Render();
    });
  }
}

TEST(FailedReadsTest, VideosAndTheirSound) {
  for (const char* name : {"a.mp4", "a.mkv", "a.ts", "a.avi"}) {
    const std::string path =
        MakeClip(name, 30, "-f lavfi -i sine=d=1 -c:v libx264 -g 12 -crf 1 -c:a aac", "160x120");
    FailEachRead(path, [](Source source) -> absl::StatusOr<Tensor> {
      FF_ASSIGN_OR_RETURN(
          const auto reader,
          VideoReader::Open(std::move(source), {.threads = 1, .fault_tolerance = -1}));
      return reader->GetBatch(std::vector<int64_t>{2, -1});
    });
    FailEachRead(path, [](Source source) -> absl::StatusOr<Tensor> {
      FF_ASSIGN_OR_RETURN(const AudioReader reader, AudioReader::Open(std::move(source)));
      return reader.Read(0.7, 0.9);
    });
  }
}

}  // namespace
}  // namespace framefeed::test

#include "framefeed/tests/support/plane_check.h"

#include <set>
#include <vector>

#include "absl/strings/str_join.h"
#include "framefeed/core/status.h"
#include "framefeed/decode/internal/video/decode_session.h"
#include "framefeed/tests/support/ffmpeg_command.h"

extern "C" {
#include <libavutil/adler32.h>
#include <libavutil/imgutils.h>
}

namespace framefeed::test {
namespace {

uint32_t Checksum(const AVFrame& frame) {
  const auto format = static_cast<AVPixelFormat>(frame.format);
  const int size = av_image_get_buffer_size(format, frame.width, frame.height, 1);
  std::vector<uint8_t> bytes(size);
  av_image_copy_to_buffer(bytes.data(), size, frame.data, frame.linesize, format, frame.width,
                          frame.height, 1);
  return av_adler32_update(0, bytes.data(), bytes.size());
}

// Scattered frames, a strided clip, or the frames just after the last request.
std::vector<int64_t> DrawRequest(int64_t length, int64_t last, Random& random) {
  std::set<int64_t> frames;
  const int64_t kind = random.Integer(0, 2);
  const int64_t start = kind == 2 ? last + 1 : random.Integer(0, length - 1);
  const int64_t stride = random.Integer(1, 4);
  for (int64_t k = 0, count = random.Integer(1, 6); k < count; ++k) {
    frames.insert(kind == 0 ? random.Integer(0, length - 1) : (start + k * stride) % length);
  }
  return {frames.begin(), frames.end()};
}

}  // namespace

absl::StatusOr<std::string> CheckRandomAccess(const std::string& path, Random random,
                                              int requests) {
  const std::vector<uint32_t> expected = OracleChecksums(path);
  FF_ASSIGN_OR_RETURN(const auto source, OpenFile(path));
  FF_ASSIGN_OR_RETURN(auto demuxer, internal::OpenVideoStream(source, -1));
  FF_ASSIGN_OR_RETURN(const auto file, internal::VideoFile::Describe(
                                           *demuxer, internal::VideoIndex::Method::kTable, {}));
  const std::string method =
      std::array{"table", "scan", "decode"}[static_cast<int>(file->index.method)];
  const int64_t length = std::ssize(file->index.frames);
  if (length != std::ssize(expected))
    return DataLoss(method, ": ", length, " frames, not ", expected.size());

  for (const int threads : {1, 3}) {
    internal::DecodeSession session(source, file, std::move(demuxer), threads,
                                    /*skip_unwanted=*/true);
    demuxer = nullptr;
    std::vector<int64_t> frames = {random.Integer(0, length - 1)};
    for (int request = 0; request <= requests; ++request) {
      // The ends come last, when the decoder has been everywhere else.
      frames =
          request < requests ? DrawRequest(length, frames.back(), random) : std::vector<int64_t>{0};
      if (request == requests && length > 1) frames.push_back(length - 1);
      std::vector<int64_t> right;
      const auto check = [&](int64_t frame, const AVFrame& pixels) {
        if (Checksum(pixels) == expected[frame]) right.push_back(frame);
        return absl::OkStatus();
      };
      FF_ASSIGN_OR_RETURN(const std::vector<int64_t> lost, session.Decode(frames, false, check));
      if (right != frames) {
        return DataLoss(method, ", threads ", threads, ": of ", absl::StrJoin(frames, " "),
                        ", right are [", absl::StrJoin(right, " "), "] and lost [",
                        absl::StrJoin(lost, " "), "]");
      }
    }
  }
  return method;
}

}  // namespace framefeed::test

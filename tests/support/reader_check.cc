#include "framefeed/tests/support/reader_check.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "framefeed/core/status.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/tests/support/ffmpeg_command.h"

namespace framefeed::test {

absl::Status CheckPictures(const std::string& path, Random random) {
  const std::string expected = OracleRgb(path);
  FF_ASSIGN_OR_RETURN(const auto reader, VideoReader::Open(path));
  const auto [height, width] = reader->frame_size();
  const std::string first =
      Ffmpeg("", path, "-an -frames:v 1 -c:v ppm -pix_fmt rgb24 -f image2pipe");
  if (!first.starts_with(absl::StrCat("P6\n", width, " ", height, "\n")))
    return DataLoss("the size is ", width, "x", height, ", not that of ", first.substr(0, 12));
  const int64_t bytes = int64_t{3} * height * width;
  if (reader->size() * bytes != std::ssize(expected))
    return DataLoss(reader->size(), " frames, not ", expected.size() / bytes);

  std::vector<int64_t> order(reader->size());
  std::iota(order.begin(), order.end(), 0);
  for (int64_t i = reader->size() - 1; i > 0; --i) std::swap(order[i], order[random.Integer(0, i)]);
  for (const int64_t frame : order) {
    FF_ASSIGN_OR_RETURN(const Tensor pixels, reader->Get(frame));
    const std::string_view got(pixels.values<char>().data(), bytes);
    const double error = Compare(got, std::string_view(expected).substr(frame * bytes, bytes)).mean;
    if (error > 1) return DataLoss("frame ", frame, " is off by ", error, " levels");
  }
  return absl::OkStatus();
}

absl::Status CheckTimes(const std::string& path) {
  const std::vector<double> expected = OracleTimes(path);
  FF_ASSIGN_OR_RETURN(const auto reader, VideoReader::Open(path));
  const bool sound = std::ranges::adjacent_find(expected, std::greater_equal()) == expected.end();
  // The last frames may leave a decoder without timestamps, and each reader then makes some up.
  const int64_t unstamped = reader->info().index_method == "decode" ? 2 : 0;
  const int64_t stamped = reader->size() - unstamped;
  double longest_step = 0;
  for (int64_t i = 0; i < std::ssize(expected); ++i) {
    FF_ASSIGN_OR_RETURN(const TimeSpan time, reader->Timestamp(i));
    FF_ASSIGN_OR_RETURN(const int64_t found, reader->IndexAt(static_cast<float>(time.start)));
    if (found != i) return DataLoss("the time of frame ", i, " finds frame ", found);
    if (sound && i < stamped && std::abs(time.start - expected[i]) > 1e-4)
      return DataLoss("frame ", i, " starts at ", time.start, " s, not ", expected[i]);
    if (i > 0) longest_step = std::max(longest_step, expected[i] - expected[i - 1]);
  }
  if (!sound || stamped < 2) return absl::OkStatus();
  // The last frame's duration is not known from the times.
  const double length = static_cast<double>(expected.size()) / reader->fps();
  if (length < 0.99 * expected[stamped - 1] ||
      length > 1.01 * (expected.back() + longest_step) + 0.002)
    return DataLoss("fps is ", reader->fps(), " for ", expected.size(), " frames, the last at ",
                    expected.back(), " s");
  return absl::OkStatus();
}

}  // namespace framefeed::test

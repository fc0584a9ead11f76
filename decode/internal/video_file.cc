#include "framefeed/decode/internal/video_file.h"

#include <algorithm>
#include <climits>
#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/decode/internal/index_builder.h"

namespace framefeed::internal {
namespace {

using Method = VideoIndex::Method;

absl::StatusOr<VideoIndex> BuildIndex(Demuxer& demuxer, Method cheapest) {
  std::optional<VideoIndex> index;
  if (cheapest == Method::kTable) {
    FF_ASSIGN_OR_RETURN(index, IndexFromTable(demuxer));
  }
  if (!index && cheapest != Method::kDecode) {
    FF_ASSIGN_OR_RETURN(index, IndexFromScan(demuxer));
  }
  if (index) return *std::move(index);
  return IndexFromDecode(demuxer);
}

Rational FrameRate(const VideoFile& file) {
  AVRational rate = file.stream.frame_rate;
  if (rate.num <= 0 || rate.den <= 0) {
    const std::vector<VideoIndex::Frame>& frames = file.index.frames;
    const double gaps = std::max(static_cast<double>(frames.size()) - 1, 1.0);
    const int64_t span = frames.size() > 1 ? frames.back().time : frames[0].duration;
    rate = av_d2q(std::clamp(gaps / file.Seconds(span), 1e-6, 1e6), INT_MAX);
  }
  return {rate.num, rate.den};
}

}  // namespace

absl::StatusOr<std::unique_ptr<Demuxer>> OpenVideoStream(std::shared_ptr<const ByteSource> source,
                                                         int stream) {
  FF_ASSIGN_OR_RETURN(auto demuxer, Demuxer::Open(std::move(source), AVMEDIA_TYPE_VIDEO));
  FF_ASSIGN_OR_RETURN(const int chosen, ChooseVideoStream(demuxer->format(), stream));
  FF_RETURN_IF_ERROR(demuxer->Select(chosen));
  const AVCodecParameters& codec = *demuxer->stream().codecpar;
  if (codec.width > 0 && codec.height > 0)
    FF_RETURN_IF_ERROR(CheckFrameSize(codec.height, codec.width));
  return demuxer;
}

absl::StatusOr<std::shared_ptr<const VideoFile>> VideoFile::Describe(
    Demuxer& demuxer, Method cheapest, std::optional<VideoIndex> saved) {
  auto file = std::make_shared<VideoFile>();
  if (saved) {
    file->index = *std::move(saved);
    // The decoder must be set up as it was when the hashes were taken.
    if (file->index.method == Method::kDecode) FF_RETURN_IF_ERROR(demuxer.Probe());
  } else {
    FF_ASSIGN_OR_RETURN(file->index, BuildIndex(demuxer, cheapest));
  }
  VideoStream& stream = file->stream = VideoStream::Of(demuxer.format(), demuxer.stream());
  // A decoder that has to find the depth out drops a frame when it does.
  stream.codec->video_delay = std::max(stream.codec->video_delay, file->index.reorder_depth);

  const Size coded = file->index.coded_size;
  FF_RETURN_IF_ERROR(CheckFrameSize(coded.height, coded.width));
  if (stream.crop[0] + stream.crop[1] >= coded.height ||
      stream.crop[2] + stream.crop[3] >= coded.width) {
    stream.crop = {};
  }
  file->visible_size = {coded.height - stream.crop[0] - stream.crop[1],
                        coded.width - stream.crop[2] - stream.crop[3]};
  file->frame_rate = FrameRate(*file);
  return file;
}

}  // namespace framefeed::internal

#include "framefeed/decode/internal/index/video_file.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/decode/internal/index/frame_times.h"
#include "framefeed/decode/internal/index/index_builder.h"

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

// How far a header's rate may be from the frames' for its exact fraction to be kept.
constexpr double kRateTolerance = 0.01;
// By how many frames one may be early or late at a constant rate.
constexpr double kJitterTolerance = 0.25;

void DescribeTimes(VideoFile& file) {
  const VideoIndex::Frames& frames = file.index.frames;
  const auto count = static_cast<double>(frames.size());
  const double duration = file.Seconds(frames.back().time + frames.back().duration);
  const double unit = av_q2d(file.stream.time_base);
  const double rounding = IsRoundedClock(duration / count / unit) ? unit : 0;
  // Times count from the first frame's, which may have been rounded too.
  file.time_rounding = file.index.origin == 0 ? rounding / 2 : rounding;

  const auto agrees = [&](AVRational claim) {
    const double tolerance = std::max(kRateTolerance * duration, 1.5 * rounding);
    return claim.num > 0 && claim.den > 0 &&
           std::abs(count / av_q2d(claim) - duration) <= tolerance;
  };
  const auto* const claim = std::ranges::find_if(file.stream.claimed_rates, agrees);
  const AVRational rate = claim != file.stream.claimed_rates.end()
                              ? *claim
                              : av_d2q(std::clamp(count / duration, 1e-6, 1e6), INT_MAX);
  file.frame_rate = {rate.num, rate.den};

  const double frames_per_unit = file.Seconds(1) * av_q2d(rate);
  for (int64_t i = 0; i < frames.size() && file.has_constant_rate; ++i) {
    const double position = static_cast<double>(frames[i].time) * frames_per_unit;
    file.has_constant_rate = std::abs(position - static_cast<double>(i)) <= kJitterTolerance;
  }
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

bool VideoFile::table_misleads() const {
  const auto found = rescan.Lock();
  return found->renumbers || (found->index && !found->index->header_changes.empty());
}

int64_t VideoFile::ClusterBy(double seconds) const {
  const auto later =
      std::ranges::partition_point(index.entries, [&](const VideoIndex::Entry& entry) {
        return static_cast<double>(index.packets[entry.packet].seek_time) *
                   av_q2d(stream.time_base) <=
               seconds;
      });
  return later == index.entries.begin() ? 0 : std::prev(later)->cluster;
}

absl::StatusOr<std::shared_ptr<const VideoFile>> VideoFile::Describe(
    Demuxer& demuxer, Method cheapest, std::optional<VideoIndex> saved) {
  if (!saved) {
    FF_ASSIGN_OR_RETURN(saved, BuildIndex(demuxer, cheapest));
  } else if (saved->method == Method::kDecode) {
    // The decoder must be set up as it was when the hashes were taken.
    FF_RETURN_IF_ERROR(demuxer.Probe());
  }
  VideoStream stream = VideoStream::Of(demuxer.format(), demuxer.stream());
  const int64_t origin = TimeOfFirstFrame(demuxer.format(), demuxer.stream(), saved->origin);
  const double start_time =
      static_cast<double>(origin) * stream.time_base.num / stream.time_base.den;
  return Of(std::move(stream), *std::move(saved), start_time);
}

absl::StatusOr<std::shared_ptr<const VideoFile>> VideoFile::Of(VideoStream stated, VideoIndex index,
                                                               double start_time) {
  auto file = std::make_shared<VideoFile>();
  file->index = std::move(index);
  file->start_time = start_time;
  VideoStream& stream = file->stream = std::move(stated);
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
  if (stream.orientation == kernels::Orientation()) stream.orientation = file->index.orientation;
  DescribeTimes(*file);
  return file;
}

}  // namespace framefeed::internal

#pragma once

#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "framefeed/core/data/rational.h"
#include "framefeed/core/threads/per_process.h"
#include "framefeed/decode/internal/ffmpeg/demuxer.h"
#include "framefeed/decode/internal/ffmpeg/video_stream.h"
#include "framefeed/decode/internal/index/video_index.h"

namespace framefeed::internal {

// What a scan found after a read met a packet that the file's table does not account for.
struct Rescan {
  std::shared_ptr<const VideoIndex> index;  // If the scan's frames are the table's.
  bool renumbers = false;                   // They are not, or only decoding can tell them.
};

// All that is known about a video without holding it open. Readers can share it, as it is immutable
// but for `rescan`.
struct VideoFile {
  // Indexes the demuxer's selected stream by the cheapest trustworthy method from `cheapest` on,
  // unless `saved` is given.
  static absl::StatusOr<std::shared_ptr<const VideoFile>> Describe(Demuxer& demuxer,
                                                                   VideoIndex::Method cheapest,
                                                                   std::optional<VideoIndex> saved);
  // From what Describe has found before.
  static absl::StatusOr<std::shared_ptr<const VideoFile>> Of(VideoStream stream, VideoIndex index,
                                                             double start_time);

  // Of a frame's time or duration.
  double Seconds(int64_t units) const {
    return static_cast<double>(units) / index.time_scale * stream.time_base.num /
           stream.time_base.den;
  }

  // A Matroska cluster that starts by a time on the file's clock. 0 if none is known.
  int64_t ClusterBy(double seconds) const;

  // Whether a rescan has shown that the table alone may give a wrong frame.
  bool table_misleads() const;

  int64_t bytes() const { return index.bytes() + stream.codec->extradata_size; }

  VideoStream stream;
  VideoIndex index;
  Size visible_size;  // Cropped, but not yet turned upright.
  Rational frame_rate;
  bool has_constant_rate = true;  // Each frame starts about when frame_rate says.
  double start_time = 0;          // Of the first frame on the file's clock, in seconds.
  double time_rounding = 0;       // By how many seconds the container may have moved a frame.
  PerProcess<Rescan> rescan;
};

// A demuxer with the wanted video stream selected.
absl::StatusOr<std::unique_ptr<Demuxer>> OpenVideoStream(std::shared_ptr<const ByteSource> source,
                                                         int stream);

}  // namespace framefeed::internal

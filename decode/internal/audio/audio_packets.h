#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "framefeed/core/packed_rows.h"
#include "framefeed/decode/internal/ffmpeg/demuxer.h"

namespace framefeed::internal {

// Where the audio packets of an MP4 lie. With it, a read need not parse the file's header, which
// takes longer the longer the file is.
struct AudioTable {
  struct Row {
    int64_t position = 0;
    int64_t time = 0;
    int64_t duration = 0;
    int32_t size = 0;
    int32_t flags = 0;
  };

  // Nothing unless the selected stream's packets can be read without the demuxer. It may move the
  // demuxer.
  static absl::StatusOr<std::optional<AudioTable>> Of(Demuxer& demuxer);

  PackedRows<Row, &Row::position, &Row::time, &Row::duration, &Row::size, &Row::flags> rows;
  std::map<int64_t, std::string> trims;  // By row: FFmpeg's note of the samples to leave out.
};

// The packets of one audio stream, in order. Times are in the stream's time base.
class AudioPackets {
 public:
  // `table` must outlive the result.
  static std::unique_ptr<AudioPackets> From(std::shared_ptr<const ByteSource> source,
                                            const AudioTable& table);
  static std::unique_ptr<AudioPackets> From(std::unique_ptr<Demuxer> demuxer);

  virtual ~AudioPackets() = default;

  // False at the end.
  virtual absl::StatusOr<bool> Read(AVPacket& packet) = 0;
  // Goes to a packet near `time`, and false if it cannot. `cluster` is a Matroska cluster that
  // starts at least kClusterLead seconds earlier, or 0.
  virtual absl::StatusOr<bool> Seek(int64_t time, int64_t cluster) = 0;
  // Lets a remote source fetch the packets from the next one on by one request.
  virtual void WillReadUntil(int64_t /*time*/) const {}

  static constexpr double kClusterLead = 1;
};

}  // namespace framefeed::internal

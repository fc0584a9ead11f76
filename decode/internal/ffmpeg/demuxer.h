#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/decode/internal/ffmpeg/ffmpeg.h"
#include "framefeed/io/byte_source.h"

namespace framefeed::internal {

// Splits a container into packets. It reads only its ByteSource: a file that names other files or
// addresses, as playlists do, cannot open them.
class Demuxer {
 public:
  // Reads the header, and probes only if that does not describe the streams of `type`.
  static absl::StatusOr<std::unique_ptr<Demuxer>> Open(std::shared_ptr<const ByteSource> source,
                                                       AVMediaType type);
  ~Demuxer();

  AVFormatContext& format() const { return *format_; }
  AVStream& stream() const { return *format_->streams[stream_]; }
  const ByteSource& source() const { return *source_; }
  // MP4 and QuickTime list every packet in a table, and store it whole at its position.
  bool has_table() const { return has_table_; }
  // A bare stream has no container, so its timestamps are FFmpeg's guesses.
  bool is_bare() const { return (format_->iformat->flags & AVFMT_NOTIMESTAMPS) != 0; }

  // Reads bytes that the header has, if possible without asking the source again.
  absl::StatusOr<int64_t> ReadInHeader(int64_t offset, std::span<std::byte> buffer) const;

  // Decodes a little of each stream to fill in what the header left out.
  absl::Status Probe();
  // Makes Read return this stream's packets only.
  absl::Status Select(int stream);

  // False at the end, or where the container cannot be followed further.
  absl::StatusOr<bool> Read(AVPacket& packet);
  // Like Read, but the packet's bytes are neither fetched nor valid. Requires has_table().
  absl::StatusOr<bool> ReadTableRow(AVPacket& packet);
  // Goes to a row no later than the one after `row`, and gives its number.
  absl::StatusOr<std::optional<int>> SeekToTableRow(int row);

  // These land on or before a key packet if they succeed, but not always the one asked for.
  bool SeekToTimestamp(int64_t timestamp);
  bool SeekToByte(int64_t position);
  // Goes to the first packet from `timestamp` on, reading from a Matroska cluster. It needs no
  // cues, which a file may lack, and which take long to read in a long one.
  bool SeekToCluster(int64_t cluster, int64_t timestamp);
  // For a key packet that Read has just given. 0 unless the file is Matroska.
  int64_t ClusterOf(const AVPacket& packet) const;
  // Returns to the state just after Open, Probe and Select. Earlier references become invalid.
  absl::Status Rewind();

 private:
  Demuxer(std::shared_ptr<const ByteSource> source, AVMediaType type);

  absl::Status ReadHeader();
  void Close();
  void KeepForHeader(std::span<const std::byte> bytes);
  static int ReadBytes(void* self, uint8_t* buffer, int size);
  static int64_t SeekBytes(void* self, int64_t offset, int whence);

  std::shared_ptr<const ByteSource> source_;
  AVMediaType type_;
  AVIOContext* io_ = nullptr;
  AVFormatContext* format_ = nullptr;
  int64_t position_ = 0;
  absl::Status read_failure_;  // FFmpeg passes on only a code.
  // The last unbroken stretch that reading an MP4's header took.
  std::vector<std::byte> header_;
  int64_t header_start_ = 0;
  bool reading_header_ = false;
  int stream_ = -1;
  bool has_table_ = false;
  bool probed_ = false;
  bool untouched_ = true;
  int next_row_ = 0;
  bool skipping_payload_ = false;
};

}  // namespace framefeed::internal

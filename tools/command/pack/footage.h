#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "framefeed/decode/audio_reader.h"
#include "framefeed/decode/frame_folder_reader.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/tools/command/pack/frame_shrinker.h"
#include "framefeed/tools/command/pack/stamp.h"

namespace framefeed::command {

// The frames that are to be packed: a video file, or a folder of images. Not thread-safe.
class Footage {
 public:
  struct Form {
    StoredShape shape;
    int64_t frames = 0;
    AVRational time_base = {1, 1};
    AVRational frame_rate = {1, 1};
  };

  // In the time base.
  struct Time {
    int64_t start = 0;
    int64_t duration = 0;
  };

  using Sink = std::function<absl::Status(int64_t frame, const AVFrame& pixels)>;

  // Of the options, it heeds the stream, the way of indexing, and the resources.
  static absl::StatusOr<std::unique_ptr<Footage>> OfVideo(const std::string& location,
                                                          const VideoReaderOptions& options = {});
  static std::unique_ptr<Footage> OfFolder(std::shared_ptr<const FrameFolderReader> folder,
                                           const Resources& resources);

  virtual ~Footage() = default;

  virtual const std::string& path() const = 0;
  // It neither indexes nor decodes, so that what was packed before costs little.
  virtual absl::StatusOr<Stamp::Source> SourceOf(const Cut& cut) const = 0;

  // The functions after this one require that it has succeeded. Their errors do not name the file.
  virtual absl::StatusOr<Form> Describe() = 0;
  virtual Time TimeOf(int64_t frame) const = 0;
  // On the clock of the frames, at a rate that AAC has. Nothing if there is no sound.
  virtual absl::StatusOr<std::optional<AudioReader>> Sound() = 0;
  // Passes on each of the frames in turn, and fails at the first that is lost.
  virtual absl::Status Decode(FrameRange frames, const Sink& sink) = 0;
};

}  // namespace framefeed::command

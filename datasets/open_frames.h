#pragma once

#include <memory>
#include <string>

#include "framefeed/core/shared_cache.h"
#include "framefeed/decode/video_reader.h"

namespace framefeed::internal {

// A video file, a folder of frames, or a photo as a video of one frame.
struct OpenedFrames {
  struct Options {
    VideoReaderOptions reading;
    double folder_fps = 30;
    bool photos = false;  // Otherwise FFmpeg reads any file.
    // Keeps folders of frames open, as listing one takes longer the longer its video is.
    std::shared_ptr<const SharedCache> folders = std::make_shared<SharedCache>(512 << 20, 32 << 10);
  };

  static absl::StatusOr<OpenedFrames> Of(const std::string& path, const Options& options);

  std::shared_ptr<const FrameSource> frames;
  std::shared_ptr<const VideoReader> video;  // The same object, or null for the other two.
};

// An image that is no kind of video.
bool IsPhotoName(std::string_view name);

// Null for a folder. Asking first would cost a request for every remote file.
absl::StatusOr<std::shared_ptr<const ByteSource>> OpenUnlessFolder(const std::string& path,
                                                                   const Resources& resources);

}  // namespace framefeed::internal

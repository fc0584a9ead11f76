#include "framefeed/datasets/open_frames.h"

#include "framefeed/core/status.h"
#include "framefeed/datasets/listing/media.h"
#include "framefeed/decode/frame_folder_reader.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

bool IsPhotoName(std::string_view name) { return IsImageName(name) && !IsVideoName(name); }

absl::StatusOr<std::shared_ptr<const ByteSource>> OpenUnlessFolder(const std::string& path) {
  auto source = OpenFile(path);
  if (source.ok() || !BlamesTheFile(source.status()) || (IsUrl(path) && IsVideoName(path)))
    return source;
  FF_ASSIGN_OR_RETURN(const bool folder, IsFolder(path));
  if (folder) return nullptr;
  return source;
}

absl::StatusOr<OpenedFrames> OpenedFrames::Of(const std::string& path, const Options& options) {
  OpenedFrames opened;
  const FrameFolderOptions of_images = {.fps = options.folder_fps, .cache_bytes = 0};
  if (options.photos && IsPhotoName(path)) {
    FF_ASSIGN_OR_RETURN(opened.frames, FrameFolderReader::OfFiles(path, {path}, of_images));
    return opened;
  }
  FF_ASSIGN_OR_RETURN(const auto file, OpenUnlessFolder(path));
  if (file) {
    FF_ASSIGN_OR_RETURN(opened.video, VideoReader::Open(file, options.reading));
    opened.frames = opened.video;
    return opened;
  }
  FF_ASSIGN_OR_RETURN(opened.frames, FrameFolderReader::Open(path, of_images));
  if (opened.frames->size() == 0) return InvalidArgument(path, ": it is a folder without frames");
  return opened;
}

}  // namespace framefeed::internal

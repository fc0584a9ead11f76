#include "framefeed/datasets/open_frames.h"

#include <chrono>
#include <filesystem>

#include "framefeed/core/status.h"
#include "framefeed/decode/frame_folder_reader.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/location.h"
#include "framefeed/table/listing/media.h"

namespace framefeed::internal {
namespace {

struct OpenFolder {
  int64_t bytes() const { return reader->size() * (std::ssize(reader->paths()[0]) + 64); }
  std::shared_ptr<const FrameFolderReader> reader;
};

// It changes when frames are added to a folder on disk. Other folders tell nothing of that, so they
// are listed anew every quarter of an hour.
std::string KeyOfFolder(const std::string& path, double fps) {
  std::error_code is_elsewhere;
  const auto written = std::filesystem::last_write_time(path, is_elsewhere).time_since_epoch();
  const auto period =
      std::chrono::steady_clock::now().time_since_epoch() / std::chrono::minutes(15);
  return absl::StrCat(is_elsewhere ? period : written.count(), " ", fps, " ", path);
}

}  // namespace

bool IsPhotoName(std::string_view name) { return IsImageName(name) && !IsVideoName(name); }

absl::StatusOr<std::shared_ptr<const ByteSource>> OpenUnlessFolder(const std::string& path,
                                                                   const Resources& resources) {
  auto source = OpenFile(path, resources);
  if (source.ok() || !BlamesTheFile(source.status()) || (IsUrl(path) && IsVideoName(path)))
    return source;
  FF_ASSIGN_OR_RETURN(const bool folder, IsFolder(path, resources));
  if (folder) return nullptr;
  return source;
}

absl::StatusOr<OpenedFrames> OpenedFrames::Of(const std::string& path, const Options& options) {
  OpenedFrames opened;
  const Resources& resources = options.reading.resources;
  const FrameFolderOptions of_images = {
      .fps = options.folder_fps, .cache_bytes = 0, .image = {.resources = resources}};
  if (options.photos && IsPhotoName(path)) {
    FF_ASSIGN_OR_RETURN(opened.frames, FrameFolderReader::OfFiles(path, {path}, of_images));
    return opened;
  }
  if (const auto known = IsVideoName(path) ? nullptr
                                           : options.folders->Find<OpenFolder>(
                                                 KeyOfFolder(path, options.folder_fps)))
    return OpenedFrames{known->reader};
  FF_ASSIGN_OR_RETURN(const auto file, OpenUnlessFolder(path, resources));
  if (file) {
    FF_ASSIGN_OR_RETURN(opened.video, VideoReader::Open(file, options.reading));
    opened.frames = opened.video;
    return opened;
  }
  const auto open = [&]() -> absl::StatusOr<std::shared_ptr<const OpenFolder>> {
    FF_ASSIGN_OR_RETURN(auto reader, FrameFolderReader::Open(path, of_images));
    if (reader->size() == 0) return InvalidArgument(path, ": it is a folder without frames");
    return std::make_shared<OpenFolder>(std::move(reader));
  };
  FF_ASSIGN_OR_RETURN(const auto folder,
                      options.folders->Get(KeyOfFolder(path, options.folder_fps), open));
  return OpenedFrames{folder->reader};
}

}  // namespace framefeed::internal

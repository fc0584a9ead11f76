#include "framefeed/io/media_names.h"

#include "framefeed/io/location.h"

namespace framefeed {

bool IsImageName(std::string_view name) {
  constexpr std::string_view kExtensions[] = {".jpg",  ".jpeg", ".png",  ".webp", ".jpe",
                                              ".jfif", ".tif",  ".tiff", ".bmp",  ".gif",
                                              ".avif", ".heic", ".heif", ".hif"};
  return HasExtension(name, kExtensions);
}

bool internal::IsVideoName(std::string_view name) {
  constexpr std::string_view kExtensions[] = {
      ".mp4", ".avi", ".mkv", ".webm", ".mov",  ".m4v",  ".ts",  ".mts",  ".m2ts",  ".mpg", ".mpeg",
      ".vob", ".flv", ".f4v", ".wmv",  ".asf",  ".ogv",  ".3gp", ".3g2",  ".mxf",   ".nut", ".gif",
      ".y4m", ".ivf", ".dv",  ".h264", ".264",  ".h265", ".265", ".hevc", ".mod",   ".tod", ".m2t",
      ".m2v", ".dav", ".vro", ".qt",   ".divx", ".ogm",  ".rm",  ".rmvb", ".mjpeg", ".mjpg"};
  return HasExtension(name, kExtensions);
}

}  // namespace framefeed

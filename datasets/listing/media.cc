#include "framefeed/datasets/listing/media.h"

#include "framefeed/io/location.h"

namespace framefeed::internal {

bool IsVideoName(std::string_view name) {
  constexpr std::string_view kExtensions[] = {
      ".mp4", ".avi", ".mkv", ".webm", ".mov",  ".m4v",  ".ts",  ".mts",  ".m2ts",  ".mpg", ".mpeg",
      ".vob", ".flv", ".f4v", ".wmv",  ".asf",  ".ogv",  ".3gp", ".3g2",  ".mxf",   ".nut", ".gif",
      ".y4m", ".ivf", ".dv",  ".h264", ".264",  ".h265", ".265", ".hevc", ".mod",   ".tod", ".m2t",
      ".m2v", ".dav", ".vro", ".qt",   ".divx", ".ogm",  ".rm",  ".rmvb", ".mjpeg", ".mjpg"};
  return HasExtension(name, kExtensions);
}

}  // namespace framefeed::internal

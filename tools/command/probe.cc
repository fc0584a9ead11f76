#include <iostream>

#include "absl/strings/str_format.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/tools/command/verbs.h"

namespace framefeed::command {
namespace {

std::string AsText(const std::string& path, const VideoReader& video) {
  const VideoInfo info = video.info();
  return absl::StrFormat(
      "%s\n  frames     %d, of which key frames: %d\n  size       %dx%d\n  rate       %.3f fps\n"
      "  duration   %.3f s\n  codec      %s, stream %d\n  container  %s\n  index      %s\n",
      internal::Printable(path), video.size(), video.KeyFrames().size(), video.frame_size().width,
      video.frame_size().height, video.fps(), video.duration(), info.codec, info.stream,
      info.container, info.index_method);
}

std::string AsJson(const std::string& path, const VideoReader& video) {
  const VideoInfo info = video.info();
  return absl::StrFormat(
      R"({"path": %s, "frames": %d, "key_frames": %d, "width": %d, "height": %d, "fps": %.15g, )"
      R"("duration": %.15g, "codec": %s, "stream": %d, "container": %s, "index": %s})"
      "\n",
      JsonString(path), video.size(), video.KeyFrames().size(), video.frame_size().width,
      video.frame_size().height, video.fps(), video.duration(), JsonString(info.codec), info.stream,
      JsonString(info.container), JsonString(info.index_method));
}

}  // namespace

absl::Status Probe(const ProbeArguments& arguments) {
  size_t failures = 0;
  for (const std::string& path : arguments.videos) {
    const auto video = VideoReader::Open(path);
    if (video.ok()) {
      std::cout << (arguments.json ? AsJson((*video)->name(), **video)
                                   : AsText((*video)->name(), **video))
                << std::flush;
      continue;
    }
    if (arguments.videos.size() == 1) return video.status();
    PrintError(video.status());
    ++failures;
  }
  if (failures == 0) return absl::OkStatus();
  return DataLoss(failures, " of ", arguments.videos.size(), " videos cannot be read");
}

}  // namespace framefeed::command

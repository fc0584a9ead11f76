#include "framefeed/bench/inputs.h"

#include <cstdlib>
#include <filesystem>
#include <functional>

#include "absl/strings/str_cat.h"
#include "framefeed/tests/support/ffmpeg_command.h"
#include "framefeed/tests/support/scratch.h"

namespace framefeed::bench {

namespace fs = std::filesystem;

std::string InputVideo(int64_t height) {
  const char* const named = std::getenv("FRAMEFEED_BENCH_FOOTAGE");
  const std::string footage = named ? named : "";
  const char* const home = std::getenv("HOME");
  const fs::path folder =
      home ? fs::path(home) / ".cache/framefeed/bench" : fs::path(test::ScratchPath(""));
  const fs::path path =
      folder / absl::StrCat(absl::Hex(std::hash<std::string>()(footage)), "_", height, ".mp4");
  if (fs::exists(path)) return path;
  fs::create_directories(folder);
  const std::string size = absl::StrCat(height == 256 ? 340 : height * 16 / 9, "x", height);
  const std::string part = path.string() + ".part";
  test::Ffmpeg(named ? "-stream_loop -1" : "-f lavfi -i testsrc2=rate=30:size=" + size, footage,
               absl::StrCat("-an -vf setpts=N/30/TB -r 30 -frames:v 300 -s ", size,
                            " -pix_fmt yuv420p -c:v libx264 -f mp4"),
               part);
  fs::rename(part, path);
  return path;
}

std::string InputImage(const std::string& extension) {
  const std::string path = test::ScratchPath("image." + extension);
  const char* const options = extension == "jpg"    ? "-q:v 3"
                              : extension == "avif" ? "-c:v libaom-av1 -cpu-used 8"
                                                    : "";
  if (!fs::exists(path))
    test::Ffmpeg("", InputVideo(720), absl::StrCat("-frames:v 1 -s 500x375 ", options), path);
  return path;
}

std::string InputFrames(int count) {
  const std::string mask = test::ScratchPath("mask.png");
  if (!fs::exists(mask))
    test::Ffmpeg("", InputImage("jpg"), "-vf format=gray,lut=c0=floor(val/64)", mask);
  const std::string root = absl::StrCat("frames", count);
  for (int i = 0; i < count; ++i) {
    const fs::path frame = test::ScratchPath(absl::StrCat(root, "/JPEGImages/a/", i, ".jpg"));
    if (fs::exists(frame)) break;
    fs::create_symlink(InputImage("jpg"), frame);
    fs::create_symlink(mask, test::ScratchPath(absl::StrCat(root, "/Annotations/a/", i, ".png")));
  }
  return test::ScratchPath(root);
}

std::string InputFolder(int64_t height, int count) {
  const std::string name = absl::StrCat(height, "x", count, "/");
  for (int i = 0; i < count; ++i) {
    const fs::path link = test::ScratchPath(absl::StrCat(name, i, ".mp4"));
    if (!fs::exists(link)) fs::create_symlink(InputVideo(height), link);
  }
  return test::ScratchPath(name);
}

}  // namespace framefeed::bench

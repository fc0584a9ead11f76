#include "framefeed/tests/support/ffmpeg_command.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "framefeed/tests/support/scratch.h"

namespace framefeed::test {

std::string Ffmpeg(std::string_view input_options, const std::string& input,
                   std::string_view output_options, const std::string& output) {
  std::vector<std::string> words = {FRAMEFEED_FFMPEG, "-nostdin", "-y", "-v", "error"};
  const auto add = [&](std::string_view options) {
    for (const std::string_view word : absl::StrSplit(options, ' ', absl::SkipEmpty()))
      words.emplace_back(word);
  };
  add(input_options);
  if (!input.empty()) words.insert(words.end(), {"-i", "file:" + input});
  add(output_options);
  words.push_back(output == "-" ? output : "file:" + output);
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  const std::string printed = ScratchPath("ffmpeg.out");
  const std::string errors = ScratchPath("ffmpeg.err");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 1, printed.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   0600);
  posix_spawn_file_actions_addopen(&actions, 2, errors.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  pid_t child = 0;
  int status = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (status == 0) waitpid(child, &status, 0);
  if (status != 0)
    throw std::runtime_error(absl::StrCat(absl::StrJoin(words, " "), "\n", Contents(errors)));
  return Contents(printed);
}

std::string MakeClip(std::string_view name, int frames, std::string_view options,
                     std::string_view size) {
  std::string path = ScratchPath(name);
  Ffmpeg(absl::StrCat("-f lavfi -i testsrc2=rate=30:size=", size, ",trim=end_frame=", frames), "",
         absl::StrCat(options, " -threads 1"), path);
  return path;
}

std::string MakeVp9WithRepeats(std::string_view name, std::string_view size) {
  const std::string options =
      absl::StrCat("-c:v libvpx-vp9 -auto-alt-ref 6 -b:v 0 -crf 30 -passlogfile ",
                   ScratchPath("passes"), " -pass ");
  MakeClip(name, 60, options + "1", size);
  return MakeClip(name, 60, options + "2", size);
}

std::string Remux(const std::string& input, std::string_view name, std::string_view input_options,
                  std::string_view output_options) {
  std::string path = ScratchPath(name);
  Ffmpeg(input_options, input, absl::StrCat("-c copy ", output_options), path);
  return path;
}

std::vector<uint32_t> OracleChecksums(const std::string& path) {
  const std::string lines = Ffmpeg("-threads 1 -noautorotate -apply_cropping codec", path,
                                   "-an -sn -noautoscale -fps_mode passthrough -f framecrc");
  std::vector<uint32_t> checksums;
  for (const std::string_view line : absl::StrSplit(lines, '\n', absl::SkipEmpty())) {
    if (line[0] != '#')
      checksums.push_back(std::stoul(std::string(line.substr(line.find("0x"), 10)), nullptr, 16));
  }
  return checksums;
}

std::vector<double> OracleTimes(const std::string& path) {
  const std::string lines = Ffmpeg(
      "-threads 1", path, "-an -sn -fps_mode passthrough -enc_time_base 1:1000000 -f framecrc");
  std::vector<double> times;
  for (const std::string_view line : absl::StrSplit(lines, '\n', absl::SkipEmpty())) {
    const std::vector<std::string> fields = absl::StrSplit(line, ',');
    if (line[0] != '#') times.push_back(std::stod(fields.at(2)) / 1e6);
  }
  const double origin = times.at(0);
  for (double& time : times) time -= origin;
  return times;
}

std::string OracleRgb(const std::string& path, std::string_view options, std::string_view format) {
  return Ffmpeg(
      "-threads 1", path,
      absl::StrCat(
          options,
          " -an -sn -fps_mode passthrough -sws_flags bilinear+accurate_rnd+full_chroma_int "
          "-f rawvideo -pix_fmt ",
          format));
}

Difference Compare(std::string_view a, std::string_view b) {
  if (a.size() != b.size() || a.empty()) return {INFINITY, INFINITY};
  int64_t total = 0;
  int largest = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    const int difference = std::abs(static_cast<uint8_t>(a[i]) - static_cast<uint8_t>(b[i]));
    total += difference;
    largest = std::max(largest, difference);
  }
  return {static_cast<double>(total) / static_cast<double>(a.size()), static_cast<double>(largest)};
}

}  // namespace framefeed::test

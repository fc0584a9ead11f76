#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// The toolchain's ffmpeg command, which makes the test clips and is the oracle for them.
namespace framefeed::test {

// Runs ffmpeg on `input`, if any, with options that are split at spaces, and returns its standard
// output. Throws if it fails.
std::string Ffmpeg(std::string_view input_options, const std::string& input,
                   std::string_view output_options, const std::string& output = "-");

// A moving test pattern at 30 fps, as a scratch file. The name's extension picks the container.
std::string MakeClip(std::string_view name, int frames,
                     std::string_view options = "-c:v libx264 -g 12",
                     std::string_view size = "96x64");

// 60 frames with layered alternate references, many of whose packets show an earlier frame again.
std::string MakeVp9WithRepeats(std::string_view name, std::string_view size = "96x64");

// Copies the packets into another file.
std::string Remux(const std::string& input, std::string_view name,
                  std::string_view input_options = "", std::string_view output_options = "");

// The Adler-32 of each frame's planes in a sequential decode.
std::vector<uint32_t> OracleChecksums(const std::string& path);

// When each frame starts in a sequential decode, in seconds from the first.
std::vector<double> OracleTimes(const std::string& path);

// Every frame as upright RGB, by swscale's accurate bilinear path.
std::string OracleRgb(const std::string& path, std::string_view options = "",
                      std::string_view format = "rgb24");

struct Difference {
  double mean = 0;
  double max = 0;
};

// Between two runs of bytes; infinite if their lengths differ.
Difference Compare(std::string_view a, std::string_view b);

}  // namespace framefeed::test

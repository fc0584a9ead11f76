// Uses a sampler alone, and so links no FFmpeg.

#include <iostream>

#include "framefeed/core/config/registry.h"
#include "framefeed/sampling/frame_sampler.h"

int main() {
  const auto sampler =
      framefeed::Registry<framefeed::FrameSampler>::Parse("{name: Uniform, num_frames: 4}").value();
  const auto frames =
      sampler->Sample({.frames = 100, .fps = 30}, /*clip=*/0, framefeed::Random(0)).value();
  for (const int64_t frame : frames) std::cout << frame << " ";
  std::cout << "\n";
}

#pragma once

#include <string>

#include "framefeed/core/random.h"

namespace framefeed::test {

struct RandomVideo {
  // Any codec in any container, with smooth footage, through the things that happen to real files.
  // Throws where ffmpeg cannot make what was drawn.
  static RandomVideo Draw(Random& random);

  std::string path;
  std::string history;  // How it was made.
  // Where colour tags change, the ffmpeg command converts later planes to the first tags.
  bool keeps_its_tags = true;
};

}  // namespace framefeed::test

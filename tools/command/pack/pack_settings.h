#pragma once

namespace framefeed::command {

struct PackSettings {
  int short_side = 256;
  int gop = 16;
  double crf = 20;
  bool audio = true;
};

}  // namespace framefeed::command

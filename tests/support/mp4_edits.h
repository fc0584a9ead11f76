#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace framefeed::test {

// In milliseconds of the video's own clock. A start of -1 is a pause.
struct Edit {
  int start;
  int duration;
};

// A scratch copy of an MP4 with one track, and with these edits in place of the one that it has.
std::string WithEdits(const std::string& path, std::string_view name,
                      const std::vector<Edit>& edits);

}  // namespace framefeed::test

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "framefeed/tools/command/command.h"

int main(int argc, char** argv) {
  // Under `bazel run`, relative paths should start where the user is.
  if (const char* folder = std::getenv("BUILD_WORKING_DIRECTORY"); folder && chdir(folder) != 0) {
    std::perror(folder);
    return 1;
  }
  return framefeed::command::Main({argv + 1, argv + argc});
}

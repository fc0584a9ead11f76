#pragma once

#include <string>
#include <vector>

namespace framefeed::command {

// The framefeed command, given the arguments after its name. Returns the exit status: 0, 1 for a
// failure, or 2 for wrong usage.
int Main(std::vector<std::string> arguments);

}  // namespace framefeed::command

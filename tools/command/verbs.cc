#include "framefeed/tools/command/verbs.h"

#include <iostream>

namespace framefeed::command {

void PrintError(const absl::Status& status) {
  std::cerr << "framefeed: " << status.message() << "\n";
}

}  // namespace framefeed::command

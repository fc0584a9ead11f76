#include "framefeed/tools/command/verbs.h"

#include <iostream>

#include "framefeed/core/status.h"

namespace framefeed::command {

void PrintError(const absl::Status& status) {
  std::cerr << "framefeed: " << internal::Printable(status.message()) << "\n";
}

}  // namespace framefeed::command

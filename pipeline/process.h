#pragma once

#include <optional>

namespace framefeed::internal {

// What a training framework knows of a process, often only after its loader has been made.
struct Process {
  bool operator==(const Process&) const = default;

  // The ranks that share the machine's cores. A launcher's variables come first.
  int local_ranks = 1;
  // Whether the loop may wait for other ranks at each batch. Evaluation then gives a batch without
  // real rows where it would give none.
  bool keeps_step = false;
  // It replaces the config's device.
  std::optional<int> gpu = std::nullopt;
  // If other processes make the batches: this rank's share of them, and the threads of each.
  int workers = 0;
  int worker_threads = 1;
};

}  // namespace framefeed::internal

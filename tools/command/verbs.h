#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "framefeed/tools/command/pack/pack_settings.h"

// The command's verbs, one source file each. Results go to standard output.
namespace framefeed::command {

struct RunArguments {
  std::string config;
  std::string output;
  int64_t epochs = 1;
  std::optional<int64_t> batches;
  std::optional<int> threads;
};
absl::Status Run(const RunArguments& arguments);

struct PreviewArguments {
  std::string config;
  std::string output = "preview.png";
  int samples = 8;
};
absl::Status Preview(const PreviewArguments& arguments);

struct CheckArguments {
  std::string config;
  bool json = false;
  std::optional<int> threads;
};
absl::Status Check(const CheckArguments& arguments);

struct ProbeArguments {
  std::vector<std::string> videos;
  bool json = false;
};
absl::Status Probe(const ProbeArguments& arguments);

struct IndexArguments {
  std::vector<std::string> inputs;
  std::string cache;
  int threads = 0;
};
absl::Status Index(const IndexArguments& arguments);

struct CacheArguments {
  std::string config;
  bool estimate = false;
  std::optional<int> threads;
};
absl::Status Cache(const CacheArguments& arguments);

struct PackArguments {
  std::string source;
  std::string target;
  PackSettings settings;
  bool prune = false;
  int threads = 0;
};
absl::Status Pack(const PackArguments& arguments);

absl::Status List();

// The loader's own template if `name` is empty.
absl::Status Template(const std::string& name);

absl::Status Schema();

// "framefeed: message", on standard error.
void PrintError(const absl::Status& status);

}  // namespace framefeed::command

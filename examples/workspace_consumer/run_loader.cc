// Runs one epoch of a config that is part of the program, and prints each image's level.

#include <iostream>
#include <utility>

#include "framefeed/loader/loader.h"

constexpr char kConfig[] = R"(
dataset: {name: Greys, levels: [40, 80, 120, 160, 240]}
order: {name: EveryNth, step: 2}
transforms:
  - {name: Solarize, threshold: 200}
  - {name: Darken, factor: 0.5}
batch_size: 1
)";

absl::Status RunEpoch() {
  FF_ASSIGN_OR_RETURN(framefeed::LoaderConfig config, framefeed::ParseLoaderConfig(kConfig));
  FF_ASSIGN_OR_RETURN(auto loader, framefeed::Loader::Create(std::move(config)));
  const auto epoch = loader.StartEpoch();
  while (true) {
    FF_ASSIGN_OR_RETURN(const auto batch, epoch->Next());
    if (!batch) return absl::OkStatus();
    std::cout << int{batch->tensors.at("image").values<uint8_t>()[0]} << "\n";
  }
}

int main() {
  const absl::Status status = RunEpoch();
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? 0 : 1;
}

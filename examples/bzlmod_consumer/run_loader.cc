// Runs one epoch of a config, which may name any component that this program links.

#include <iostream>
#include <utility>
#include <variant>

#include "framefeed/loader/loader.h"

void Print(const framefeed::Batch& batch) {
  const framefeed::Tensor& video = batch.tensors.at("video");
  const auto& boxes = std::get<framefeed::Tensor>(batch.lists.at("boxes")[0]);
  std::cout << "From sample " << batch.tensors.at("index").values<int64_t>()[0] << ": "
            << Describe(video.dtype(), video.shape()) << ", first value "
            << int{video.values<uint8_t>()[0]} << ", box from row " << boxes.values<float>()[1]
            << "\n";
}

absl::Status RunEpoch(const char* path) {
  FF_ASSIGN_OR_RETURN(framefeed::LoaderConfig config, framefeed::ReadLoaderConfig(path));
  FF_ASSIGN_OR_RETURN(auto loader, framefeed::Loader::Create(std::move(config)));
  const auto epoch = loader.StartEpoch();
  while (true) {
    FF_ASSIGN_OR_RETURN(const auto batch, epoch->Next());
    if (!batch) return absl::OkStatus();
    Print(*batch);
  }
}

int main(int argc, char** argv) {
  const absl::Status status =
      argc == 2 ? RunEpoch(argv[1]) : framefeed::InvalidArgument("name one config");
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? 0 : 1;
}

// Reads a video's first and last frame, without a loader.

#include <iostream>
#include <vector>

#include "framefeed/decode/video_reader.h"

absl::Status ReadFrames(const char* path) {
  FF_ASSIGN_OR_RETURN(const auto reader, framefeed::VideoReader::Open(path));
  FF_ASSIGN_OR_RETURN(const auto frames, reader->GetBatch(std::vector<int64_t>{0, -1}));
  std::cout << reader->size() << " frames; " << Describe(frames.dtype(), frames.shape())
            << "; first value " << int{frames.values<uint8_t>()[0]} << "\n";
  return absl::OkStatus();
}

int main(int argc, char** argv) {
  const absl::Status status =
      argc == 2 ? ReadFrames(argv[1]) : framefeed::InvalidArgument("name one video");
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? 0 : 1;
}

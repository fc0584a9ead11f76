// Reads a video's first and last frame through this repository's own transform.

#include <iostream>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/transforms/transform.h"

absl::Status ReadFrames(const char* path) {
  FF_ASSIGN_OR_RETURN(const auto reader, framefeed::VideoReader::Open(path));
  FF_ASSIGN_OR_RETURN(const auto transform, framefeed::Registry<framefeed::Transform>::Parse(
                                                "{name: TrimBars, rows: 8}"));
  framefeed::Sample sample;
  FF_ASSIGN_OR_RETURN(sample.fields["video"], reader->Defer(std::vector<int64_t>{0, -1}));
  sample.fields["boxes"] = framefeed::Boxes{"video", {{0, 10, 20, 30}}};
  FF_RETURN_IF_ERROR(transform->Apply(sample, framefeed::Random(0)));
  FF_ASSIGN_OR_RETURN(const auto frames,
                      std::get<framefeed::Picture>(sample.fields["video"]).Render());
  std::cout << reader->size() << " frames; " << Describe(frames.dtype(), frames.shape())
            << "; first value " << int{frames.values<uint8_t>()[0]} << "; the box starts at row "
            << std::get<framefeed::Boxes>(sample.fields["boxes"]).corners[0][1] << "\n";
  return absl::OkStatus();
}

int main(int argc, char** argv) {
  const absl::Status status =
      argc == 2 ? ReadFrames(argv[1]) : framefeed::InvalidArgument("name one video");
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? 0 : 1;
}

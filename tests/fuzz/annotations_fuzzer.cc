#include "framefeed/datasets/coco/coco_parser.h"
#include "framefeed/datasets/coco/proposals.h"
#include "framefeed/datasets/vos/youtube_meta.h"
#include "framefeed/datasets/yolo/label_file.h"

// The bytes as a COCO file, as a meta.json, as YOLO's files and as proposals for three images.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t length) {
  namespace internal = framefeed::internal;
  const auto source = framefeed::MemorySource("input", {data, length}, nullptr);
  std::ignore = internal::ParseYouTubeMeta(*source);
  std::ignore = internal::ParseYoloDataFile({data, length}, "train");
  for (const bool with_keypoints : {false, true})
    std::ignore = internal::ParseYoloLabelFile({data, length}, {80, {2, 3}, with_keypoints});
  if (const auto proposals = internal::ProposalFile::Open(source, 3); proposals.ok()) {
    for (int image = 0; image < 3; ++image) std::ignore = proposals->Read(image, 10);
  }
  const auto file = internal::ParseCocoFile(*source);
  for (int64_t image = 0; file.ok() && image < std::ssize(file->images); ++image) {
    const framefeed::Size size = file->images[image].size;
    if (!framefeed::CheckFrameSize(size.height, size.width).ok()) continue;
    for (const auto& annotation : file->AnnotationsOf(image))
      std::ignore = file->MaskOf(annotation, size);
  }
  return 0;
}

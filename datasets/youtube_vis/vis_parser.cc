#include "framefeed/datasets/youtube_vis/vis_parser.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/coco/record_parser.h"
#include "framefeed/datasets/coco/segmentation_reader.h"
#include "framefeed/datasets/youtube_vis/packed_numbers.h"

namespace framefeed::internal {

namespace {

using Instance = VisFile::Instance;

// Calls `read` with each entry that is not null and with its frame's instance, and counts all.
template <typename Read>
int64_t ForEachFrame(json::Value& list, std::vector<Instance>& frames, Read read) {
  int64_t count = 0;
  json::ForEachItem(list, [&](json::Value& entry) {
    const int64_t frame = count++;
    if (frame == std::ssize(frames)) frames.emplace_back();
    try {
      if (!json::IsBlank(entry)) read(entry, frames[frame]);
    } catch (const std::invalid_argument& error) {
      json::Refuse("frame ", frame, ": ", error.what());
    }
  });
  return count;
}

void ReadBox(json::Value& list, Instance& instance) {
  size_t count = 0;
  json::ForEachItem(list,
                    [&](json::Value& item) { instance.box[count++ % 4] = ReadCoordinate(item); });
  if (count != 0 && count != 4)
    json::Refuse("its box has ", count, " numbers instead of x, y, width and height");
}

class VisParser final : public RecordParser {
 public:
  VisParser(std::string name, bool needs_annotations)
      : RecordParser({"YouTube-VIS", "videos", "video_id"}, std::move(name), needs_annotations) {}

  absl::StatusOr<VisFile> TakeFile() {
    FF_ASSIGN_OR_RETURN(vis_.records, Finish());
    for (const VisFile::Annotation& annotation : vis_.records.annotations)
      FF_RETURN_IF_ERROR(CheckLength(annotation));
    return std::move(vis_);
  }

 private:
  void ReadImage(json::Value& record) override {
    std::vector<std::string> names;
    std::optional<int32_t> length;
    const CocoFile::Image video =
        ReadImageWith(record, [&](std::string_view key, json::Value& value) {
          if (key == "length") length = json::Count(value);
          if (key != "file_names") return;
          json::ForEachItem(value, [&](json::Value& name) {
            std::ranges::replace(names.emplace_back(json::Text(name)), '\\', '/');
          });
        });
    if (names.empty()) json::Refuse("it has no file_names");
    if (length && *length != std::ssize(names))
      json::Refuse("its length is ", *length, ", but it has ", names.size(), " file_names");
    if (!AddImage(video, names[0])) return;
    for (const std::string& name : names) vis_.frame_names.Add(name);
    vis_.frame_starts.push_back(vis_.frame_names.size());
  }

  // An annotation's own `length` is not read, as YouTube-VIS does not count its frames there.
  void ReadAnnotation(json::Value& record) override {
    std::vector<Instance> frames;
    int64_t boxes = 0;
    int64_t masks = 0;
    packed_.clear();
    const auto read_mask = [&](json::Value& entry, Instance& instance) {
      ReadMask(entry, instance);
    };
    const VisFile::Annotation annotation = ReadAnnotationWith(
        record, [&](std::string_view key, json::Value& value, VisFile::Annotation&) {
          if (key == "bboxes") boxes = ForEachFrame(value, frames, ReadBox);
          if (key == "segmentations") masks = ForEachFrame(value, frames, read_mask);
        });
    if (frames.empty()) json::Refuse("it has neither bboxes nor segmentations");
    if (boxes != 0 && masks != 0 && boxes != masks)
      json::Refuse("it has ", boxes, " bboxes, but ", masks, " segmentations");
    vis_.tracks.resize(size_t{annotation.record} + 1);
    // Copies have no spare capacity.
    vis_.tracks.back() = {frames, packed_};
    file().annotations.push_back(annotation);
  }

  void ReadMask(json::Value& value, Instance& instance) {
    numbers_.clear();
    instance.run_size = ReadSegmentation(value, numbers_);
    instance.fills_run_size =
        instance.run_size && kernels::CheckCounts(numbers_, *instance.run_size).ok();
    const size_t begin = packed_.size();
    AppendPacked(numbers_, packed_);
    if (packed_.size() > UINT32_MAX) json::Refuse("the track's masks take more than 4 GiB");
    instance.mask_begin = static_cast<uint32_t>(begin);
    instance.mask_bytes = static_cast<uint32_t>(packed_.size() - begin);
  }

  // `framefeed check` goes on with a track that shows in no frame.
  absl::Status CheckLength(const VisFile::Annotation& annotation) {
    std::vector<Instance>& frames = vis_.tracks[annotation.record].frames;
    const int64_t length = vis_.LengthOf(annotation.image);
    if (std::ssize(frames) == length) return absl::OkStatus();
    FF_RETURN_IF_ERROR(
        Refuse({Warning::Kind::kBadAnnotation, vis_.records.name,
                absl::StrCat(vis_.NameOf(annotation), ": it has entries for ", frames.size(),
                             " frames, but ", vis_.NameOfVideo(annotation.image), " has ", length),
                "give it one for each frame, with null where the object is absent"}));
    frames.assign(length, {});
    return absl::OkStatus();
  }

  VisFile vis_;
  // These two keep their memory from one mask and one track to the next.
  std::vector<int32_t> numbers_;
  std::string packed_;
};

absl::StatusOr<VisFile> Parse(const ByteSource& source, bool needs_annotations,
                              int64_t piece_bytes) {
  VisParser parser(source.name(), needs_annotations);
  FF_RETURN_IF_ERROR(ForEachJsonPiece(source, piece_bytes,
                                      [&](const JsonPiece& piece) { return parser.Read(piece); }));
  return parser.TakeFile();
}

}  // namespace

absl::StatusOr<VisFile> ParseVisFile(const ByteSource& source, bool needs_annotations,
                                     int64_t piece_bytes) {
  return WithContext(Parse(source, needs_annotations, piece_bytes), source.name());
}

}  // namespace framefeed::internal

#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/pipeline/batch.h"
#include "framefeed/render/render.h"

namespace framefeed::internal {

// Pictures and annotations as tensors, which decodes their pixels. Other values, and rows that are
// a list in the host language, stay as they are.
absl::StatusOr<Value> Realize(const Value& value, const BufferPool* pool = nullptr);

// Collects one batch, on the CPU or a GPU. Samples arrive on any threads in any order, and each of
// their pictures gets its place in the batch's own memory.
class BatchBuilder {
 public:
  struct Options {
    // Pictures that still differ in size are padded at the end, on the CPU at the cost of a copy.
    bool pads = false;
    Gpu* gpu = nullptr;
    DType float_type = DType::kFloat32;
    // If false, each sample keeps its own memory, and FinishSamples ends the batch.
    bool stacks = true;
  };

  // `pool` must outlive it.
  BatchBuilder(int64_t size, const BufferPool& pool, const Options& options)
      : pool_(pool), options_(options), slots_(size) {}

  // Fills a slot but for its pixels, and takes the sample's meta. The pixels come from the jobs,
  // which point into `sample` and must be rendered before Finish.
  absl::StatusOr<std::vector<RenderJob>> Put(int64_t slot, const std::string& name, Sample& sample);
  // Empties a slot, as after a failure.
  void Remove(int64_t slot) { slots_[slot].reset(); }

  // Closes the gaps that empty slots leave, and repeats the last sample up to `full_rows`, which is
  // at most the size. Fails if the samples differ in fields or shapes, and on a GPU as RenderStaged
  // does.
  absl::StatusOr<Batch> Finish(int64_t full_rows = 0);
  // The same without stacking: the samples with their pictures and annotations as tensors.
  absl::StatusOr<std::vector<Sample>> FinishSamples(int64_t full_rows);

 private:
  // What a sample gives to one of the batch's tensors.
  struct Row {
    DType dtype = DType::kUint8;
    Shape shape;
    std::optional<PictureForm> form;  // Of a picture or masks.
    float fill = 0;
    bool on_gpu = false;
    bool is_masks = false;
    bool follows_frames = false;  // It has an entry for each frame of a clip.
    bool is_optional = false;     // A batch leaves it out if its samples differ in it.
    Tensor memory;                // On the CPU.
    StagedPicture staged;         // On a GPU.
  };

  struct Slot {
    std::string name;
    std::map<std::string, Row> rows;
    Fields lists;
    Fields meta;
    std::vector<std::string> listed_pictures = {};  // Keys of `lists`.
  };

  // The slots that are not empty, and copies of the last up to `full_rows`.
  absl::StatusOr<std::vector<Slot>> TakeSlots(int64_t full_rows);

  // The batch's tensor for rows like these. It replaces one of another shape if `insist`, and is
  // else empty.
  absl::StatusOr<std::optional<Tensor>> StackFor(const std::string& key, DType dtype, Shape shape,
                                                 bool insist);
  // Gives a row its place in that tensor if it fits, so that nothing need be copied.
  absl::Status Place(int64_t slot, const std::string& key, Row& row);
  absl::Status PutRow(int64_t slot, const std::string& key, Value& value,
                      std::vector<RenderJob>& jobs);
  absl::Status PutListed(int64_t slot, const std::string& key, Value& value,
                         std::vector<RenderJob>& jobs);

  // What lets two rows that differ share a batch.
  static std::string RemedyFor(const std::string& key, const Row& a, const Row& b);
  // A row with the type and shape that all of them have, or are to be padded to.
  absl::StatusOr<Row> CommonRow(const std::vector<Slot>& slots, const std::string& key) const;
  absl::StatusOr<Tensor> Gather(const std::vector<Slot>& slots, const std::string& key,
                                const Row& common);

  const BufferPool& pool_;
  Options options_;
  std::vector<std::optional<Slot>> slots_;
  std::mutex mutex_;
  std::map<std::string, Tensor> stacks_;  // Shaped for whichever sample came first.
};

}  // namespace framefeed::internal

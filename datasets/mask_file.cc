#include "framefeed/datasets/mask_file.h"

#include "framefeed/core/status.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/decode/label_counts.h"
#include "framefeed/decode/label_files.h"

namespace framefeed::internal {

absl::StatusOr<MaskFile> MaskFile::Read(const std::string& path, SoftEdges soft_edges,
                                        const Resources& resources) {
  FF_ASSIGN_OR_RETURN(const StoredLabels stored, ReadStoredLabels(path, resources));
  // Nothing smooths the indices of a palette of colours.
  const bool is_grey = stored.samples == LabelSamples::kGreys;
  const bool has_one_bit = stored.samples == LabelSamples::kBits;
  const bool is_binary = has_one_bit || (is_grey && soft_edges == SoftEdges::kThreshold);
  if (is_binary) {
    const int least = has_one_bit ? 1 : 128;
    for (uint8_t& label : stored.labels.values<uint8_t>()) label = label >= least ? 255 : 0;
  }
  const LabelCounts counts(stored.labels);
  if (is_grey && soft_edges == SoftEdges::kRefuse && counts.HasSoftEdges()) {
    return InvalidArgument(path, ": it has soft edges, so each of its ", counts.present().count(),
                           " greys would be a label; save it without smoothing, or set soft_edges "
                           "to threshold if it shows one object, or to keep if all are labels");
  }
  return MaskFile{stored.labels, counts.present(), is_binary};
}

absl::StatusOr<std::optional<Size>> SizeOfMask(const std::string& path,
                                               const Resources& resources) {
  return SizeOfImage(path, {.exif_orientation = false, .resources = resources});
}

}  // namespace framefeed::internal

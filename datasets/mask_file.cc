#include "framefeed/datasets/mask_file.h"

#include "framefeed/core/status.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/decode/label_counts.h"
#include "framefeed/decode/label_files.h"

namespace framefeed::internal {

namespace {

absl::StatusOr<MaskFile> ReadMask(const std::string& path, SoftEdges soft_edges,
                                  const Resources& resources, LabelRange range) {
  FF_ASSIGN_OR_RETURN(const StoredLabels stored, ReadStoredLabels(path, resources, range));
  // Of 16-bit greys, the high bytes show how bright they are.
  const bool is_wide = stored.high_bytes.size() > 0;
  const Tensor& greys = is_wide ? stored.high_bytes : stored.labels;
  // Nothing smooths the indices of a palette of colours.
  const bool is_grey = stored.samples == LabelSamples::kGreys;
  const bool has_one_bit = stored.samples == LabelSamples::kBits;
  const bool is_binary = has_one_bit || (is_grey && soft_edges == SoftEdges::kThreshold);
  if (is_binary) {
    const int least = has_one_bit ? 1 : 128;
    for (uint8_t& label : greys.values<uint8_t>()) label = label >= least ? 255 : 0;
  }
  const LabelCounts counts(greys);
  if (is_grey && soft_edges == SoftEdges::kRefuse && counts.HasSoftEdges()) {
    return InvalidArgument(path, ": it has soft edges, so each of its ", counts.present().count(),
                           " greys would be a label; save it without smoothing, or set soft_edges "
                           "to threshold if it shows one object, or to keep if all are labels");
  }
  if (is_wide && !is_binary) return MaskFile{.labels = stored.labels, .high_bytes = greys};
  return MaskFile{greys, counts.present(), is_binary};
}

}  // namespace

absl::StatusOr<MaskFile> MaskFile::Read(const std::string& path, SoftEdges soft_edges,
                                        const Resources& resources) {
  return ReadMask(path, soft_edges, resources, LabelRange::kUpTo255);
}

absl::StatusOr<MaskFile> MaskFile::ReadWide(const std::string& path, SoftEdges soft_edges,
                                            const Resources& resources) {
  return ReadMask(path, soft_edges, resources, LabelRange::kUpTo65535);
}

absl::StatusOr<std::optional<Size>> SizeOfMask(const std::string& path,
                                               const Resources& resources) {
  return SizeOfImage(path, {.exif_orientation = false, .resources = resources});
}

}  // namespace framefeed::internal

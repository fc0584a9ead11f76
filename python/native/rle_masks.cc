#include "framefeed/python/native/rle_masks.h"

#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/datasets/coco/mask_pixels.h"
#include "framefeed/datasets/inspection.h"
#include "framefeed/kernels/mask_runs.h"

namespace framefeed::python {

namespace {

absl::StatusOr<kernels::Runs> RunsOf(const Rle& rle, Size size) {
  if (const Size own = {rle.height, rle.width}; own != size) {
    return InvalidArgument(internal::SizesDiffer(own, "its picture is", size),
                           "; an RLE's size is its height and then its width");
  }
  const auto* const text = std::get_if<std::string>(&rle.counts);
  if (text == nullptr) return kernels::RunsOfCounts(std::get<1>(rle.counts), size);
  std::vector<int32_t> counts;
  FF_RETURN_IF_ERROR(kernels::DecodeRleString(*text, counts));
  return kernels::RunsOfCounts(counts, size);
}

// As Python would index the lists, such as "RLE [3][0]".
std::string NameOf(int64_t entry, const Shape& shape) {
  if (shape.size() == 2)
    return absl::StrCat("RLE [", entry / shape[1], "][", entry % shape[1], "]");
  return shape.empty() ? "RLE" : absl::StrCat("RLE [", entry, "]");
}

}  // namespace

absl::StatusOr<Picture> PictureOfRles(std::span<const std::optional<Rle>> rles, const Shape& shape,
                                      Size size) {
  std::vector<kernels::Runs> masks(rles.size());
  for (int64_t i = -1; const std::optional<Rle>& rle : rles) {
    ++i;
    if (!rle) continue;
    absl::StatusOr<kernels::Runs> runs = RunsOf(*rle, size);
    if (!runs.ok()) return WithContext(runs.status(), NameOf(i, shape));
    masks[i] = *std::move(runs);
  }
  Picture masks_in_a_row = internal::MaskPicture(std::move(masks), size);
  if (!shape.empty()) return masks_in_a_row;
  Picture single = Picture::Images(masks_in_a_row.internal_views()[0].source);
  single.SetLayout(Layout::kTHW);
  return single;
}

}  // namespace framefeed::python

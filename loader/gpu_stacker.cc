#include "framefeed/loader/gpu_stacker.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "framefeed/core/precondition.h"
#include "framefeed/kernels/gpu/gpu_render.h"

namespace framefeed::internal {

absl::Status GpuStacker::Render(std::span<const Row> rows, bool pads, Batch& batch) const {
  for (const Row& row : rows)
    FF_REQUIRE(
        std::ranges::equal(std::views::keys(*row.pictures), std::views::keys(*rows[0].pictures)));
  std::vector<GpuStack> stacks;
  for (const auto& [key, first] : *rows[0].pictures) {
    GpuStack& stack = stacks.emplace_back(GpuStack{
        {}, first->form(), first->dtype() == DType::kUint8 ? DType::kUint8 : options_.float_type});
    for (const Row& row : rows) {
      const GpuStaging& picture = *row.pictures->at(key);
      PictureForm form = picture.form();
      stack.form.size = {std::max(stack.form.size.height, form.size.height),
                         std::max(stack.form.size.width, form.size.width)};
      if (pads) form.size = first->form().size;
      if (picture.dtype() != first->dtype() || form.layout != stack.form.layout ||
          form.shape() != first->form().shape()) {
        return CannotBatch(key, *rows[0].name, Describe(first->dtype(), first->form().shape()),
                           *row.name, Describe(picture.dtype(), picture.form().shape()));
      }
      stack.rows.push_back(&picture);
    }
  }
  if (stacks.empty()) return absl::OkStatus();
  FF_ASSIGN_OR_RETURN(const std::vector<Tensor> tensors, RenderStaged(*options_.gpu, stacks));
  for (size_t i = 0; const auto& [key, first] : *rows[0].pictures)
    batch.tensors[key] = tensors[i++];
  return absl::OkStatus();
}

absl::Status CannotBatch(std::string_view key, std::string_view first_name, std::string_view first,
                         std::string_view other_name, std::string_view other) {
  return InvalidArgument(
      "cannot batch '", key, "': it is ", first, " for ", first_name, " but ", other, " for ",
      other_name, "; ",
      key == "audio" ? "set the audio's duration" : "resize or crop to one size, or set pad");
}

}  // namespace framefeed::internal

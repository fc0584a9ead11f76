#include "framefeed/kernels/run_painter.h"

#include <algorithm>
#include <cstring>

#include "framefeed/kernels/taps.h"

namespace framefeed::kernels {

bool RunPainter::Handles(const PixelRecipe& recipe) {
  return recipe.dtype == DType::kUint8 && (!recipe.resizes() || IsNearest(recipe.filter)) &&
         recipe.fill[0] == 0;
}

RunPainter::RunPainter(Size mask_size, const PixelRecipe& recipe)
    : mask_size_(mask_size), canvas_(recipe.canvas), columns_(mask_size.width) {
  const PlaneTaps taps = MakeTaps({.size = mask_size, .channels = 1}, recipe, false);
  for (int x = 0; x < taps.x.outputs(); ++x) {
    Span& span = columns_[taps.x.first[x]];
    if (span.end == 0) span.begin = recipe.left + x;
    span.end = recipe.left + x + 1;
  }
  for (int row = 0, y = 0; row <= mask_size.height; ++row) {
    while (y < taps.y.outputs() && taps.y.first[y] < row) ++y;
    first_rows_.push_back(recipe.top + y);
  }
}

void RunPainter::Paint(const Runs& runs, uint8_t* canvas) const {
  struct Change {
    int column;
    int next;  // The same row's next change, or -1.
  };
  std::vector<Change> changes;
  std::vector<int> first_change(canvas_.height + 1, -1);
  for (const Run& run : runs) {
    for (int column = run.begin / mask_size_.height; column * mask_size_.height < run.end;
         ++column) {
      for (const int position : {run.begin, run.end}) {
        int& first = first_change[first_rows_[std::clamp(position - column * mask_size_.height, 0,
                                                         mask_size_.height)]];
        changes.push_back({column, first});
        first = static_cast<int>(changes.size()) - 1;
      }
    }
  }
  std::vector<uint8_t> row(canvas_.width);
  for (int y = 0; y < canvas_.height; ++y) {
    for (int i = first_change[y]; i >= 0; i = changes[i].next) {
      const Span span = columns_[changes[i].column];
      for (int x = span.begin; x < span.end; ++x) row[x] ^= 1;
    }
    std::memcpy(canvas + int64_t{y} * canvas_.width, row.data(), row.size());
  }
}

}  // namespace framefeed::kernels

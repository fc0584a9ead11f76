#pragma once

#include "framefeed/core/data/pixel_source.h"
#include "framefeed/core/data/rect_checks.h"

// Recipes that make a part of another's canvas. Unlike a crop, they leave the source's window as it
// is, so the part has exactly the pixels that the whole would have.
namespace framefeed::internal {

// Its canvas is `wanted`.
inline PixelRecipe RecipeForPart(PixelRecipe recipe, const Rect& wanted) {
  Rect& window = recipe.window;
  const Rect shown = {recipe.top, recipe.left, window.height, window.width};
  const Rect kept = Overlap(shown, wanted);
  recipe.canvas = wanted.size();
  if (kept.height == 0) {
    window = {};
    recipe.top = recipe.left = 0;
    return recipe;
  }
  const int cut_left = kept.left - shown.left;
  const int cut_right = shown.width - kept.width - cut_left;
  window = {window.top + kept.top - shown.top, window.left + (recipe.flip ? cut_right : cut_left),
            kept.height, kept.width};
  recipe.top = kept.top - wanted.top;
  recipe.left = kept.left - wanted.left;
  return recipe;
}

// Its canvas is the whole rows that `wanted` touches, with padding on both sides of that. It can so
// be rendered into those rows of a frame.
inline PixelRecipe RecipeForRows(const PixelRecipe& recipe, const Rect& wanted) {
  PixelRecipe rows = RecipeForPart(recipe, wanted);
  rows.canvas.width = recipe.canvas.width;
  rows.left += wanted.left;
  return rows;
}

}  // namespace framefeed::internal

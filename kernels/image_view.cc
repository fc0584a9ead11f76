#include "framefeed/kernels/image_view.h"

namespace framefeed::kernels {

ColorMatrix ColorMatrix::FromYuv(double kr, double kb, int bits, bool full_range) {
  const double step = 1 << (bits - 8);
  const double peak = (1 << bits) - 1;
  const double black = full_range ? 0 : 16 * step;
  const double luma = 255 / (full_range ? peak : 219 * step);
  const double chroma = 255 / (full_range ? peak : 224 * step);
  const double kg = 1 - kr - kb;
  const double from_u[] = {0, -2 * kb * (1 - kb) / kg, 2 * (1 - kb)};
  const double from_v[] = {2 * (1 - kr), -2 * kr * (1 - kr) / kg, 0};
  ColorMatrix matrix;
  for (int c = 0; c < 3; ++c) {
    matrix.gain[c] = {static_cast<float>(luma), static_cast<float>(from_u[c] * chroma),
                      static_cast<float>(from_v[c] * chroma)};
    matrix.offset[c] =
        static_cast<float>(-black * luma - 128 * step * (from_u[c] + from_v[c]) * chroma);
  }
  return matrix;
}

}  // namespace framefeed::kernels

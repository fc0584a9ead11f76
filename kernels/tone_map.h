#pragma once

#include <cstdint>

namespace framefeed::kernels {

enum class HdrTransfer { kPq, kHlg };

// What an HDR picture's levels mean.
struct HdrSignal {
  HdrTransfer transfer = HdrTransfer::kPq;
  bool bt2020 = true;  // Its primaries are otherwise BT.709's.

  bool operator==(const HdrSignal&) const = default;
};

// The curve's constants, which the GPU's kernel is given too. Light counts in whites.
inline constexpr float kWhiteNits = 203;
inline constexpr float kPeakLight = 1000 / kWhiteNits;
inline constexpr float kKneeLight = 0.5;
inline constexpr float kBt2020ToBt709[3][3] = {
    {1.6605F, -0.5876F, -0.0728F}, {-0.1246F, 1.1329F, -0.0083F}, {-0.0182F, -0.1006F, 1.1187F}};

// Maps HDR levels from 0 to 255 to BT.709 levels, in place. `rgb` is three planes of `stride`
// floats, a multiple of 8.
//
// It decodes to display light by BT.2100, with HLG on a 1000 nit display, and takes 203 nits as
// white. Light up to half of that is kept. Above, the largest channel rolls off to reach white at
// 1000 nits, and the others keep their ratio to it. The result has a gamma of 2.4.
void ToneMap(HdrTransfer transfer, bool from_bt2020, float* rgb, int64_t stride);

}  // namespace framefeed::kernels

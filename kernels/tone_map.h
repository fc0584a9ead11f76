#pragma once

#include <cstdint>

namespace framefeed::kernels {

enum class HdrTransfer { kPq, kHlg };

// Maps HDR levels from 0 to 255 to BT.709 levels, in place. `rgb` is three planes of `stride`
// floats, a multiple of 8.
//
// It decodes to display light by BT.2100, with HLG on a 1000 nit display, and takes 203 nits as
// white. Light up to half of that is kept. Above, the largest channel rolls off to reach white at
// 1000 nits, and the others keep their ratio to it. The result has a gamma of 2.4.
void ToneMap(HdrTransfer transfer, bool from_bt2020, float* rgb, int64_t stride);

}  // namespace framefeed::kernels

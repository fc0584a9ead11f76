#include "framefeed/kernels/gpu/host_launch.h"

#include <cstring>

#include "framefeed/kernels/gpu/row_math.h"

namespace framefeed::kernels {

void LaunchOnHost(const Launch& launch) {
  for (int block = 0; block < launch.job_count * launch.blocks_per_job; ++block) {
    const BlockPlace place = PlaceOf(launch, block);
    const FrameJob& job = launch.jobs[place.job];
    for (int warp = 0; warp < kRowsPerBlock; ++warp) {
      // Shared memory starts with anything. These bits are NaN, which spoils whatever uses them.
      RowBuffer row;
      std::memset(&row, 0xFF, sizeof(row));
      const Segment segment = SegmentOf(job, place.block, warp);
      for (int lane = 0; lane < kLanes; ++lane) FilterRows(job, segment, lane, row);
      for (int lane = 0; lane < kLanes; ++lane) WriteRow(job, segment, lane, row);
    }
  }
}

}  // namespace framefeed::kernels

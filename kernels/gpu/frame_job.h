#pragma once

#include <cstdint>

// What the GPU kernel is told, as plain data that nvcc and the host's compiler lay out alike.

namespace framefeed::kernels {

// A warp renders one segment of one row, and a block one segment of kRowsPerBlock rows.
inline constexpr int kLanes = 32;
inline constexpr int kRowsPerBlock = 8;
// The vertically filtered samples that a warp has room for in shared memory.
inline constexpr int kRowSamples = 1024;

// Taps, with the weights by tap and then by output, so that neighbouring lanes read neighbours.
struct AxisTable {
  const int* first;
  const int* count;
  const float* weights;
};

struct PlaneJob {
  // Rows start at multiples of 16 bytes, and may be read up to the next one.
  const uint8_t* data;
  int pitch;
  int components;  // How many are interleaved.
  AxisTable x;
  AxisTable y;
};

enum class OutputType : int { kUint8, kFloat32, kFloat16, kBfloat16 };

enum class Transfer : int { kAsCoded, kPq, kHlg };

// The curve of kernels/tone_map.h.
struct ToneCurve {
  Transfer transfer;
  float white_nits;
  float knee, peak;
  float gamut[3][3];
};

// One output frame. Positions and sizes are along the stored picture's axes.
struct FrameJob {
  PlaneJob planes[3];
  int plane_count;
  int sample_bytes;  // 1 or 2 for integers, and 4 for floats.
  int channels;

  int width, height;                // Of the window.
  int left, top;                    // Its place on the canvas.
  int filled_width, filled_height;  // The recipe's canvas. Beyond it, a batch pads with zeros.
  int canvas_width, canvas_height;
  int segment_width;

  float gain[3][3];
  float offset[3];
  ToneCurve tones;
  float scale[3];
  float bias[3];
  float fill[3];

  void* output;
  int64_t x_step, y_step, channel_step;  // In elements.
  OutputType type;
};

struct Launch {
  const FrameJob* jobs;  // On the device.
  int job_count;
  int blocks_per_job;  // Enough for the largest.
};

}  // namespace framefeed::kernels

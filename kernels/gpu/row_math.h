#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "framefeed/kernels/gpu/frame_job.h"

// All of the GPU kernel's arithmetic and indexing. The host compiles it too, so that it is tested
// without a GPU. A warp's lanes first run FilterRows, wait for one another, then run WriteRow.

#ifdef __CUDACC__
#define FF_HOST_DEVICE __host__ __device__ __forceinline__
// The host's tests check preconditions for both.
#define FF_REQUIRE(...)
#else
#include "framefeed/core/precondition.h"
#define FF_HOST_DEVICE inline
#endif

namespace framefeed::kernels {

struct alignas(16) Quad {
  float values[4];
};

// A warp's share of shared memory.
struct RowBuffer {
  Quad quads[kRowSamples / 4];
};

// A warp's share of the canvas.
struct Segment {
  int y;
  int begin, end;
  // The same relative to the window, and cut to it. Empty if the row lies outside.
  int window_y;
  int window_begin, window_end;
};

// The part of a plane's rows that a segment reads, in fours of samples.
struct QuadSpan {
  int first;
  int count;
};

template <typename T>
FF_HOST_DEVICE T Clamped(T value, T low, T high) {
  return value < low ? low : (value > high ? high : value);
}

template <typename To, typename From>
FF_HOST_DEVICE To BitCast(From from) {
  To to;
  memcpy(&to, &from, sizeof(to));
  return to;
}

// Both round to the nearest, and ties to even.
FF_HOST_DEVICE uint16_t ToBfloat16(float value) {
  const auto bits = BitCast<uint32_t>(value);
  return static_cast<uint16_t>(
      (bits & 0x7FFFFFFF) > 0x7F800000 ? 0x7FC0 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

FF_HOST_DEVICE uint16_t ToFloat16(float value) {
  const uint32_t sign = BitCast<uint32_t>(value) >> 16 & 0x8000;
  const uint32_t size = BitCast<uint32_t>(value) & 0x7FFFFFFF;
  uint32_t half = (size - 0x38000000 + 0xFFF + (size >> 13 & 1)) >> 13;
  // Added to 0.5, a value below 2^-14 is rounded to the steps of a subnormal half.
  if (size < 0x38800000) half = BitCast<uint32_t>(BitCast<float>(size) + 0.5F) - 0x3F000000;
  if (size >= 0x47800000) half = size > 0x7F800000 ? 0x7E00 : 0x7C00;
  return static_cast<uint16_t>(sign | half);
}

FF_HOST_DEVICE int SegmentsPerRow(const FrameJob& job) {
  return (job.canvas_width + job.segment_width - 1) / job.segment_width;
}

FF_HOST_DEVICE int BlocksOf(const FrameJob& job) {
  return SegmentsPerRow(job) * ((job.canvas_height + kRowsPerBlock - 1) / kRowsPerBlock);
}

// Empty where a job needs fewer blocks or rows than the launch has.
FF_HOST_DEVICE Segment SegmentOf(const FrameJob& job, int block, int warp) {
  Segment segment = {};
  segment.y = block / SegmentsPerRow(job) * kRowsPerBlock + warp;
  if (segment.y >= job.canvas_height) return segment;
  segment.begin = block % SegmentsPerRow(job) * job.segment_width;
  segment.end = Clamped(segment.begin + job.segment_width, 0, job.canvas_width);
  segment.window_y = segment.y - job.top;
  if (segment.window_y < 0 || segment.window_y >= job.height) return segment;
  segment.window_begin = Clamped(segment.begin - job.left, 0, job.width);
  segment.window_end = Clamped(segment.end - job.left, 0, job.width);
  return segment;
}

// Taps move one way along an axis, so those of the two ends enclose the rest. Requires begin < end.
FF_HOST_DEVICE QuadSpan SpanOf(const PlaneJob& plane, int begin, int end) {
  FF_REQUIRE(begin < end);
  const int a = plane.x.first[begin];
  const int b = plane.x.first[end - 1];
  const int after_a = a + plane.x.count[begin];
  const int after_b = b + plane.x.count[end - 1];
  const int first = (a < b ? a : b) * plane.components / 4;
  return {first, ((after_a > after_b ? after_a : after_b) * plane.components + 3) / 4 - first};
}

// A GPU converts integers at an eighth of the rate at which it multiplies, so they are not
// converted: taken as a float, an integer below 2^24 is itself times 2^-149. The weights are made
// larger to keep the products' precision, and ScaleOf undoes both.
inline constexpr float kWeightBoost = 0x1p120F;

template <int kBytes>
FF_HOST_DEVICE Quad LoadQuad(const uint8_t* samples) {
  const auto* const words = reinterpret_cast<const uint32_t*>(samples);
  if constexpr (kBytes == 1) {
    const uint32_t word = words[0];
    return {{BitCast<float>(word & 0xFF), BitCast<float>(word & 0xFF00),
             BitCast<float>(word & 0xFF0000), BitCast<float>(word >> 24)}};
  } else if constexpr (kBytes == 2) {
    return {{BitCast<float>(words[0] & 0xFFFF), BitCast<float>(words[0] >> 16),
             BitCast<float>(words[1] & 0xFFFF), BitCast<float>(words[1] >> 16)}};
  } else {
    return *reinterpret_cast<const Quad*>(samples);
  }
}

// Two of a word's bytes were left where they lay.
template <int kBytes>
FF_HOST_DEVICE float ScaleOf(int sample) {
  if (kBytes == 4) return 1;
  return kBytes == 1 && sample == 1 ? 0x1p21F : (kBytes == 1 && sample == 2 ? 0x1p13F : 0x1p29F);
}

template <int kBytes>
FF_HOST_DEVICE void FilterPlane(const PlaneJob& plane, int outputs, int y, QuadSpan span, int lane,
                                Quad* filtered) {
  const int taps = plane.y.count[y];
  const int pitch = plane.pitch;
  const uint8_t* const top = plane.data + int64_t{plane.y.first[y]} * pitch;
  for (int quad = lane; quad < span.count; quad += kLanes) {
    const uint8_t* samples = top + (span.first + quad) * 4 * kBytes;
    const float* weights = plane.y.weights + y;
    Quad sum = {};
    for (int tap = 0; tap < taps; ++tap, samples += pitch, weights += outputs) {
      const Quad loaded = LoadQuad<kBytes>(samples);
      const float weight = kBytes == 4 ? *weights : *weights * kWeightBoost;
      for (int i = 0; i < 4; ++i) sum.values[i] += weight * loaded.values[i];
    }
    for (int i = 0; i < 4; ++i) sum.values[i] *= ScaleOf<kBytes>(i);
    filtered[quad] = sum;
  }
}

// The vertical filter, for one plane after another.
FF_HOST_DEVICE void FilterRows(const FrameJob& job, const Segment& segment, int lane,
                               RowBuffer& row) {
  if (segment.window_begin == segment.window_end) return;
  Quad* filtered = row.quads;
  for (int p = 0; p < job.plane_count; ++p) {
    const PlaneJob& plane = job.planes[p];
    const QuadSpan span = SpanOf(plane, segment.window_begin, segment.window_end);
    if (job.sample_bytes == 1)
      FilterPlane<1>(plane, job.height, segment.window_y, span, lane, filtered);
    if (job.sample_bytes == 2)
      FilterPlane<2>(plane, job.height, segment.window_y, span, lane, filtered);
    if (job.sample_bytes == 4)
      FilterPlane<4>(plane, job.height, segment.window_y, span, lane, filtered);
    filtered += span.count;
  }
}

// The horizontal filter. `origins` tell where each component's column 0 would lie in `row`.
FF_HOST_DEVICE void FilterColumns(const FrameJob& job, int x, const float* row,
                                  const int (&origins)[3], float (&components)[3]) {
  const PlaneJob& luma = job.planes[0];
  const float* sample = row + (origins[0] + luma.x.first[x] * luma.components);
  const float* weight = luma.x.weights + x;
  for (int taps = luma.x.count[x]; taps > 0; --taps, sample += luma.components, weight += job.width)
    components[0] += *weight * *sample;
  if (job.channels == 1) return;

  const PlaneJob& chroma = job.planes[job.plane_count - 1];
  sample = row + (origins[1] + chroma.x.first[x] * chroma.components);
  weight = chroma.x.weights + x;
  for (int taps = chroma.x.count[x]; taps > 0;
       --taps, sample += chroma.components, weight += job.width) {
    components[1] += *weight * sample[0];
    components[2] += *weight * sample[origins[2] - origins[1]];
  }
}

// Adding 2^23 leaves the rounded value in the lowest bits.
FF_HOST_DEVICE uint8_t ToLevel(float value) {
  return static_cast<uint8_t>(BitCast<uint32_t>(Clamped(value, 0.F, 255.F) + 0x1p23F));
}

template <typename T>
FF_HOST_DEVICE void Store(const FrameJob& job, int64_t at, T first, T second, T third) {
  T* const output = static_cast<T*>(job.output) + at;
  output[0] = first;
  if (job.channels == 1) return;
  output[job.channel_step] = second;
  output[2 * job.channel_step] = third;
}

FF_HOST_DEVICE void StorePixel(const FrameJob& job, int64_t at, const float (&values)[3]) {
  const auto [a, b, c] = values;
  if (job.type == OutputType::kFloat32) return Store(job, at, a, b, c);
  if (job.type == OutputType::kUint8) return Store(job, at, ToLevel(a), ToLevel(b), ToLevel(c));
  if (job.type == OutputType::kFloat16)
    return Store(job, at, ToFloat16(a), ToFloat16(b), ToFloat16(c));
  Store(job, at, ToBfloat16(a), ToBfloat16(b), ToBfloat16(c));
}

FF_HOST_DEVICE float LevelOf(const FrameJob& job, int channel, const float (&components)[3]) {
  float level = job.offset[channel];
  for (int k = 0; k < 3; ++k) level += job.gain[channel][k] * components[k];
  return job.sample_bytes < 4 ? Clamped(level, 0.F, 255.F) : level;
}

// It takes far fewer instructions and registers than powf, which handles every special case.
FF_HOST_DEVICE float Power(float base, float exponent) {
  return base > 0 ? exp2f(exponent * log2f(base)) : 0;
}

// By BT.2100: for PQ the display's light in whites, and for HLG the scene's from 0 to 1.
FF_HOST_DEVICE float LightOf(const ToneCurve& curve, float level) {
  const float signal = Clamped(level / 255, 0.F, 1.F);
  if (curve.transfer == Transfer::kHlg) {
    return signal <= 0.5F ? signal * signal / 3
                          : (expf((signal - 0.55991073F) / 0.17883277F) + 0.28466892F) / 12;
  }
  const float root = Power(signal, 1 / 78.84375F);
  return 10000 / curve.white_nits *
         Power((root - 0.8359375F) / (18.8515625F - 18.6875F * root), 1 / 0.1593017578125F);
}

// The twin of ToneMap, for one pixel.
FF_HOST_DEVICE void MapTones(const ToneCurve& curve, float (&levels)[3]) {
  float light[3];
  for (int c = 0; c < 3; ++c) light[c] = LightOf(curve, levels[c]);
  const float luminance = 0.2627F * light[0] + 0.6780F * light[1] + 0.0593F * light[2];
  const float gain = curve.transfer == Transfer::kHlg ? curve.peak * Power(luminance, 0.2F) : 1;
  float linear[3] = {};
  float largest = curve.knee;
  for (int c = 0; c < 3; ++c) {
    for (int k = 0; k < 3; ++k) linear[c] += gain * curve.gamut[c][k] * light[k];
    largest = fmaxf(largest, linear[c]);
  }
  const float excess = fminf(largest, curve.peak) - curve.knee;
  const float bend = 1 + excess * (1 / (1 - curve.knee) - 1 / (curve.peak - curve.knee));
  const float ratio = (curve.knee + excess / bend) / largest;
  for (int c = 0; c < 3; ++c) levels[c] = 255 * Power(linear[c] * ratio, 1 / 2.4F);
}

FF_HOST_DEVICE void WriteRow(const FrameJob& job, const Segment& segment, int lane,
                             const RowBuffer& row) {
  int origins[3] = {};
  for (int k = 0, used = 0; k < 3 && segment.window_begin < segment.window_end; ++k) {
    if (k > 0 && k >= job.plane_count) {
      origins[k] = origins[k - 1] + 1;
    } else {
      const QuadSpan span = SpanOf(job.planes[k], segment.window_begin, segment.window_end);
      origins[k] = 4 * (used - span.first);
      used += span.count;
    }
  }
  for (int x = segment.begin + lane; x < segment.end; x += kLanes) {
    float values[3] = {};
    if (x - job.left >= segment.window_begin && x - job.left < segment.window_end) {
      float components[3] = {};
      FilterColumns(job, x - job.left, reinterpret_cast<const float*>(&row), origins, components);
      for (int c = 0; c < 3; ++c) values[c] = LevelOf(job, c, components);
      if (job.tones.transfer != Transfer::kAsCoded) MapTones(job.tones, values);
      for (int c = 0; c < 3; ++c) values[c] = values[c] * job.scale[c] + job.bias[c];
    } else if (x < job.filled_width && segment.y < job.filled_height) {
      for (int c = 0; c < 3; ++c) values[c] = job.fill[c];
    }
    StorePixel(job, segment.y * job.y_step + x * job.x_step, values);
  }
}

// Which job a block of the launch works on, and which of that job's blocks it is.
struct BlockPlace {
  int job;
  int block;
};

FF_HOST_DEVICE BlockPlace PlaceOf(const Launch& launch, int block) {
  return {block / launch.blocks_per_job, block % launch.blocks_per_job};
}

}  // namespace framefeed::kernels

#pragma once

#include <cstdint>
#include <vector>

#include "framefeed/sampling/frame_sampler.h"

// The arithmetic that the frame samplers share.
namespace framefeed::internal {

// `count` evenly spaced values from `first` to `last`, rounded as torch.linspace does in float32.
std::vector<float> Linspace(float first, float last, int count);

// Linspace, with each value clamped to the video and truncated.
std::vector<int64_t> SpreadFrames(double first, double last, int count, int64_t frames);

// The same for positions that stand for times, in frames of the video's average rate.
std::vector<int64_t> SpreadOverTime(double first, double last, int count, const VideoExtent& video);

// SpreadFrames from the first to the last frame of a time window.
std::vector<int64_t> SpreadOverSeconds(double start, double end, int count,
                                       const VideoExtent& video);

// The nearest integer if within 1e-6 of it, so that 0.1 s at 30 fps is 3 frames; else `x`.
double Snap(double x);

// Where an evenly placed clip starts, when starts may run from 0 to `slack`.
double EvenStart(double slack, int clip, int num_clips);

}  // namespace framefeed::internal

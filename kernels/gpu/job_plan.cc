#include "framefeed/kernels/gpu/job_plan.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "framefeed/core/precondition.h"
#include "framefeed/kernels/gpu/row_math.h"
#include "framefeed/kernels/taps.h"

namespace framefeed::kernels {

namespace {

constexpr int kWidestSegment = 256;
// The widest filter then reads 3 x (4 x 80 + a few) samples.
constexpr int64_t kLargestRatio = 80;

void Append(const Taps& taps, std::vector<int32_t>& words) {
  words.insert(words.end(), taps.first.begin(), taps.first.end());
  words.insert(words.end(), taps.count.begin(), taps.count.end());
  for (int tap = 0; tap < taps.max_count; ++tap) {
    for (int i = 0; i < taps.outputs(); ++i)
      words.push_back(std::bit_cast<int32_t>(taps.WeightsOf(i)[tap]));
  }
}

ToneCurve CurveFor(HdrSignal signal) {
  ToneCurve curve = {
      .transfer = signal.transfer == HdrTransfer::kPq ? Transfer::kPq : Transfer::kHlg,
      .white_nits = kWhiteNits,
      .knee = kKneeLight,
      .peak = kPeakLight,
      .gamut = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (int c = 0; c < 3 && signal.bt2020; ++c) std::ranges::copy(kBt2020ToBt709[c], curve.gamut[c]);
  return curve;
}

bool SegmentsFit(const FrameJob& job) {
  for (int block = 0; block < SegmentsPerRow(job); ++block) {
    const Segment segment = SegmentOf(job, block, job.top);
    int quads = 0;
    for (int p = 0; p < job.plane_count && segment.window_begin < segment.window_end; ++p) {
      quads += SpanOf(job.planes[p], segment.window_begin, segment.window_end).count;
    }
    if (4 * quads > kRowSamples) return false;
  }
  return true;
}

}  // namespace

bool GpuCanRender(const PixelRecipe& recipe) {
  return recipe.source.height <= kLargestRatio * recipe.resized.height &&
         recipe.source.width <= kLargestRatio * recipe.resized.width;
}

JobPlan::JobPlan(const GpuFormat& format, const PixelRecipe& recipe) {
  FF_REQUIRE(GpuCanRender(recipe));
  const ImageFormat& image = format.image;
  job_.plane_count = format.plane_count();
  job_.sample_bytes = format.sample_bytes();
  job_.channels = image.channels;
  const auto set = [&](int& y, int& x, Size upright) {
    y = image.orientation.Apply(upright).height;
    x = image.orientation.Apply(upright).width;
  };
  set(job_.height, job_.width, recipe.window.size());
  set(job_.top, job_.left, {recipe.top, recipe.left});
  set(job_.filled_height, job_.filled_width, recipe.canvas);
  set(job_.canvas_height, job_.canvas_width, recipe.canvas);
  for (int c = 0; c < 3; ++c) {
    job_.planes[c].components = format.ComponentsOf(c);
    std::ranges::copy(image.color.gain[c], job_.gain[c]);
  }
  std::ranges::copy(image.color.offset, job_.offset);
  if (format.hdr) job_.tones = CurveFor(*format.hdr);
  std::ranges::copy(recipe.scale, job_.scale);
  std::ranges::copy(recipe.bias, job_.bias);
  std::ranges::copy(recipe.fill, job_.fill);

  for (int chroma = 0; chroma < std::min(job_.plane_count, 2); ++chroma) {
    const PlaneTaps taps = MakeTaps(image, recipe, chroma == 1);
    for (int axis = 0; const Taps* along : {&taps.x, &taps.y}) {
      tables_[chroma][axis++] = {words_.size(), along->outputs()};
      Append(*along, words_);
    }
  }

  FrameJob trial = JobFor({}, tables().data());
  for (trial.segment_width = kWidestSegment; trial.segment_width > 1 && !SegmentsFit(trial);) {
    trial.segment_width -= std::min(kLanes, trial.segment_width / 2);
  }
  job_.segment_width = trial.segment_width;
}

FrameJob JobPlan::JobFor(const Planes& planes, const std::byte* tables) const {
  const auto table_at = [&](const Table& table) {
    const int* const first = reinterpret_cast<const int*>(tables) + table.start;
    return AxisTable{first, first + table.outputs,
                     reinterpret_cast<const float*>(first + 2 * table.outputs)};
  };
  FrameJob job = job_;
  for (int p = 0; p < job.plane_count; ++p) {
    job.planes[p].data = reinterpret_cast<const uint8_t*>(planes[p].data);
    job.planes[p].pitch = static_cast<int>(planes[p].stride);
    job.planes[p].x = table_at(tables_[p > 0][0]);
    job.planes[p].y = table_at(tables_[p > 0][1]);
  }
  return job;
}

void JobPlan::SetOutput(FrameJob& job, bool transposed, Size canvas, const FrameBuffer& buffer,
                        DType dtype) {
  job.output = buffer.data;
  job.canvas_height = canvas.height;
  job.canvas_width = canvas.width;
  job.channel_step = buffer.channel_stride;
  job.x_step = buffer.channel_stride == 1 ? job.channels : 1;
  job.y_step = job.x_step * canvas.width;
  if (transposed) {
    std::swap(job.canvas_height, job.canvas_width);
    std::swap(job.x_step, job.y_step);
  }
  job.type = dtype == DType::kUint8      ? OutputType::kUint8
             : dtype == DType::kFloat16  ? OutputType::kFloat16
             : dtype == DType::kBfloat16 ? OutputType::kBfloat16
                                         : OutputType::kFloat32;
}

}  // namespace framefeed::kernels

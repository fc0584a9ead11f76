#include "framefeed/kernels/band_renderer.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "framefeed/core/data/rect_checks.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/kernels/band_rows.h"
#include "framefeed/kernels/column_filter.h"
#include "framefeed/kernels/taps.h"

namespace framefeed::kernels {
namespace {

constexpr int kSpare = AlignedFloats::kPerLine;

bool SuitsRenderer(const BandFormat& format, DType output) {
  const bool are_floats = format.dtype == DType::kFloat32 && format.is_finite;
  return (format.channels == 1 || format.channels == 3) &&
         (format.dtype == DType::kUint8 || are_floats) && format.shown_as == format.dtype &&
         format.gain == 1 &&
         (output == DType::kUint8 || output == DType::kFloat32 || IsHalf(output));
}

// Only the cubic filters can leave a type's range. Wider types have room for that.
std::pair<double, double> RangeOf(DType dtype) {
  if (dtype == DType::kUint8) return {0, 255};
  if (dtype == DType::kUint16) return {0, 65535};
  if (dtype == DType::kInt16) return {-32768, 32767};
  return {0, 0};
}

// Copies `count` elements of `bytes` each to places that are `step` bytes apart. Element i comes
// from `from[place_of(i)]`.
template <typename PlaceOf>
void Scatter(const std::byte* from, const PlaceOf& place_of, int count, int bytes, std::byte* to,
             int64_t step) {
  const auto copy = [&]<typename T>(T) {
    for (int64_t i = 0; i < count; ++i)
      std::memcpy(to + i * step, from + int64_t{sizeof(T)} * place_of(i), sizeof(T));
  };
  if (bytes == 1) return copy(uint8_t{});
  bytes == 2 ? copy(uint16_t{}) : copy(uint32_t{});
}

// A rectangle of an output frame. Its steps are in bytes.
struct Grid {
  std::byte* At(int channel, int y, int x = 0) const {
    return data + channel * channel_step + y * y_step + x * x_step;
  }

  std::byte* data;
  int64_t channel_step;
  int64_t y_step;
  int64_t x_step;
};

}  // namespace

// For each output row it filters the source rows vertically with all their channels, and then
// takes one channel at a time through the horizontal filter and into the output.
class BandRenderer::General {
 public:
  General(const BandFormat& format, const PixelRecipe& recipe)
      : format_(format),
        recipe_(recipe),
        step_(format.packed ? format.channels : 1),
        output_bytes_(ElementSize(recipe.dtype)) {
    if (recipe.window.height == 0 || recipe.window.width == 0) return;
    taps_ = MakeTaps({.size = format.size, .orientation = format.orientation}, recipe,
                     /*chroma=*/false);
    const ColumnFilter& filter = filter_.emplace(taps_.x, /*is_finite=*/true);
    const int count = only_picks() ? width() : filter.columns();
    places_.resize(count + kSpare);
    for (int i = 0; i < count; ++i) {
      places_[i] = (only_picks() ? taps_.x.first[i] - filter.first_column() : i) * step_;
      is_in_order_ = is_in_order_ && places_[i] == i * step_;
    }
    sums_ = AlignedFloats(static_cast<size_t>(filter.columns()) * step_ + kSpare);
    channel_ = filter.MakeInput();
    filtered_ = filter.MakeOutput();
    narrowed_.resize(static_cast<size_t>(width()) * output_bytes_);

    const auto [low, high] = RangeOf(format.shown_as);
    only_copies_ = only_picks() && taps_.y.max_count == 1 && format.dtype == recipe.dtype &&
                   format.dtype == format.shown_as;
    for (int c = 0; c < format.channels; ++c) {
      const ChannelRecipe values = recipe.Channel(c);
      maps_.push_back({static_cast<float>(low / format.gain),
                       static_cast<float>(high / format.gain),
                       static_cast<float>(values.scale * format.gain), values.bias});
      only_copies_ = only_copies_ && maps_.back().scale == 1 && values.bias == 0;
    }
  }

  void Run(Bands bands, const FrameBuffer& output) {
    const int64_t x_step =
        int64_t{output_bytes_} * (output.channel_stride == 1 ? format_.channels : 1);
    Grid grid = {output.data, output.channel_stride * output_bytes_, x_step * recipe_.canvas.width,
                 x_step};
    if (recipe_.pads()) Pad(grid);
    if (!filter_) return;
    grid.data = grid.At(0, recipe_.top, recipe_.left);
    if (format_.orientation.transpose) std::swap(grid.x_step, grid.y_step);
    const int64_t sample_bytes = ElementSize(format_.dtype);
    if (format_.packed) bands.channel_stride = sample_bytes;
    bands.data += sample_bytes * step_ * filter_->first_column();
    for (int y = 0; y < taps_.y.outputs(); ++y) {
      const std::byte* const top = bands.data + taps_.y.first[y] * bands.row_stride;
      only_copies_ ? CopyRow(top, bands, grid, y) : FilterRow(top, bands, grid, y);
    }
  }

 private:
  int width() const { return taps_.x.outputs(); }
  bool only_picks() const { return taps_.x.max_count == 1; }

  void Pad(const Grid& canvas) const {
    const int right = recipe_.left + recipe_.window.width;
    const int bottom = recipe_.top + recipe_.window.height;
    for (int c = 0; c < format_.channels; ++c) {
      const float value[kSpare] = {recipe_.Channel(c).fill};
      alignas(float) std::byte fill[sizeof(float)];
      StoreRow(value, 1, {}, recipe_.dtype, fill);
      for (int y = 0; y < recipe_.canvas.height; ++y) {
        const auto paint = [&](int from, int to) {
          if (from == to) return;
          Scatter(
              fill, [](int64_t) { return 0; }, to - from, output_bytes_, canvas.At(c, y, from),
              canvas.x_step);
        };
        const bool is_beside = y >= recipe_.top && y < bottom;
        if (is_beside) paint(0, recipe_.left);
        paint(is_beside ? right : 0, recipe_.canvas.width);
      }
    }
  }

  void CopyRow(const std::byte* row, const Bands& bands, const Grid& grid, int y) const {
    const int64_t pixel_bytes = int64_t{step_} * output_bytes_;
    const bool is_one_run = is_in_order_ && grid.x_step == pixel_bytes &&
                            (step_ == 1 || grid.channel_step == output_bytes_);
    for (int c = 0; c < format_.channels; c += is_one_run ? step_ : 1) {
      const std::byte* const from = row + c * bands.channel_stride;
      if (is_one_run) {
        std::memcpy(grid.At(c, y), from, pixel_bytes * width());
      } else {
        Scatter(
            from, [places = places_.data()](int64_t x) { return places[x]; }, width(),
            output_bytes_, grid.At(c, y), grid.x_step);
      }
    }
  }

  void FilterRow(const std::byte* top, const Bands& bands, const Grid& grid, int y) {
    const std::span weights(taps_.y.WeightsOf(y), taps_.y.count[y]);
    // The horizontal filter needs the zeros that follow `channel_`, and a lone channel keeps them.
    float* const sums = step_ == 1 ? channel_.data() : sums_.data();
    for (int first = 0; first < format_.channels; first += step_) {
      const bool is_finite = SumRows(format_.dtype, top + first * bands.channel_stride,
                                     bands.row_stride, weights, filter_->columns() * step_, sums);
      for (int c = first; c < first + step_; ++c) {
        const float* const row = FilterColumns(sums + (c - first), is_finite);
        const bool is_dense = grid.x_step == output_bytes_;
        StoreRow(row, width(), maps_[c], recipe_.dtype,
                 is_dense ? grid.At(c, y) : narrowed_.data());
        if (is_dense) continue;
        Scatter(
            narrowed_.data(), [](int64_t x) { return x; }, width(), output_bytes_, grid.At(c, y),
            grid.x_step);
      }
    }
  }

  // From one channel's samples, which are `step_` apart, to its outputs.
  const float* FilterColumns(const float* samples, bool is_finite) {
    float* const filtered = filtered_.data();
    if (only_picks()) {
      if (is_in_order_ && step_ == 1) return samples;
      PickFromRow(samples, places_.data(), width(), filtered);
      return filtered;
    }
    float* const channel = channel_.data();
    if (step_ > 1) {
      PickFromRow(samples, places_.data(), filter_->columns(), channel);
      std::fill_n(channel + filter_->columns(), kSpare, 0.F);
    }
    if (is_finite) return filter_->Run(channel, filtered);
    // ColumnFilter adds taps of weight 0, through which a NaN would spread.
    for (int x = 0; x < width(); ++x) {
      const float* const inputs = channel + (taps_.x.first[x] - filter_->first_column());
      const float* const weights = taps_.x.WeightsOf(x);
      filtered[x] = 0;
      for (int k = 0; k < taps_.x.count[x]; ++k) {
        if (weights[k] != 0) filtered[x] += weights[k] * inputs[k];
      }
    }
    return filtered;
  }

  BandFormat format_;
  PixelRecipe recipe_;
  int step_;  // From one sample of a channel to the next.
  int output_bytes_;
  PlaneTaps taps_;
  std::optional<ColumnFilter> filter_;  // Empty if only padding is left.
  // Where a channel's samples lie in a row: those of the outputs if only_picks(), and else all.
  std::vector<int32_t> places_;
  bool is_in_order_ = true;
  bool only_copies_ = false;
  std::vector<ValueMap> maps_;
  AlignedFloats sums_;
  AlignedFloats channel_;
  AlignedFloats filtered_;
  std::vector<std::byte> narrowed_;
};

BandRenderer::BandRenderer(const BandFormat& format, const PixelRecipe& recipe) {
  FF_REQUIRE(internal::LiesInside(recipe.source, format.orientation.Apply(format.size)));
  if (!SuitsRenderer(format, recipe.dtype)) {
    general_ = std::make_unique<General>(format, recipe);
    return;
  }
  const SampleType type = format.dtype == DType::kUint8 ? SampleType::kUint8 : SampleType::kFloat32;
  usual_.emplace(ImageFormat{.size = format.size,
                             .type = type,
                             .channels = format.channels,
                             .packed = format.packed && format.channels == 3,
                             .orientation = format.orientation},
                 recipe);
}

BandRenderer::~BandRenderer() = default;

void BandRenderer::Run(const Bands& bands, const FrameBuffer& output) {
  if (general_) {
    const internal::WorkScope transforming(internal::Work::kTransforming);
    return general_->Run(bands, output);
  }
  const ImageFormat& format = usual_->format();
  Planes planes;
  for (int c = 0; c < (format.packed ? 1 : format.channels); ++c)
    planes[c] = {bands.data + c * bands.channel_stride, bands.row_stride};
  usual_->Run(planes, output);
}

}  // namespace framefeed::kernels

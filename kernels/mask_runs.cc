#include "framefeed/kernels/mask_runs.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "framefeed/core/limits.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/status.h"

namespace framefeed::kernels {

namespace {

struct Point {
  int32_t x;
  int32_t y;
};

// The pixel columns whose middles an edge crosses. Column x has its middle between the fine steps
// 5x + 2 and 5x + 3.
std::pair<int, int> ColumnsCrossed(Point a, Point b, int width) {
  const auto first_from = [&](int32_t x) { return std::clamp((x + 2) / kFineSteps, 0, width); };
  return {first_from(std::min(a.x, b.x)), first_from(std::max(a.x, b.x))};
}

// pycocotools walks along every fine step of an edge. This visits only the steps that cross a
// column's middle, with the same arithmetic, and marks where the inside starts or stops there.
void AddCrossings(Point a, Point b, Size size, std::vector<int32_t>& toggles) {
  const auto [first, past] = ColumnsCrossed(a, b, size.width);
  if (first == past) return;
  const bool steep = std::abs(b.y - a.y) > std::abs(b.x - a.x);
  if (steep ? a.y > b.y : a.x > b.x) std::swap(a, b);
  const int32_t steps = steep ? b.y - a.y : b.x - a.x;
  const double start = steep ? a.x : a.y;
  const double slope = ((steep ? b.x : b.y) - start) / steps;
  const auto minor = [&](int32_t step) {
    return static_cast<int32_t>(std::trunc(start + slope * step + 0.5));
  };
  for (int column = first; column < past; ++column) {
    const int32_t middle = kFineSteps * column + 2;
    int32_t y = 0;
    if (steep) {
      const auto crossed = [&](int32_t step) { return (minor(step) > middle) == (slope > 0); };
      auto step =
          static_cast<int32_t>(std::clamp((middle + 0.5 - start) / slope, 0.0, steps - 1.0));
      while (step > 0 && crossed(step)) --step;
      while (step < steps - 1 && !crossed(step + 1)) ++step;
      y = a.y + step;
    } else {
      y = std::min(minor(middle - a.x), minor(middle + 1 - a.x));
    }
    toggles.push_back(column * size.height + std::clamp((y + 2) / kFineSteps, 0, size.height));
  }
}

// Requires that no earlier run begins after it.
void Append(Run run, Runs& runs) {
  if (run.begin == run.end) return;
  if (runs.empty() || runs.back().end < run.begin) return runs.push_back(run);
  runs.back().end = std::max(runs.back().end, run.end);
}

}  // namespace

absl::Status DecodeRleString(std::string_view text, std::vector<int32_t>& counts) {
  const size_t first = counts.size();
  while (!text.empty()) {
    int64_t value = 0;
    for (int shift = 0, group = 32; (group & 32) != 0; shift += 5) {
      if (text.empty() || shift > 35)
        return InvalidArgument("its RLE string has an unfinished number");
      group = text[0] - '0';
      text.remove_prefix(1);
      if (group < 0 || group > 63)
        return InvalidArgument("its RLE string has a character outside '0' to 'o'");
      // The last group carries the sign.
      value += ((group & 31) - ((group & 48) == 16 ? 32 : 0)) * (int64_t{1} << shift);
    }
    if (counts.size() > first + 2) value += counts[counts.size() - 2];
    if (value < 0 || value > INT32_MAX)
      return InvalidArgument("its RLE string has a run of ", value, " pixels");
    counts.push_back(static_cast<int32_t>(value));
  }
  return absl::OkStatus();
}

absl::Status CheckCounts(std::span<const int32_t> counts, Size size) {
  int64_t total = 0;
  for (const int32_t count : counts) {
    if (count < 0) return InvalidArgument("its RLE has a run of ", count, " pixels");
    total += count;
  }
  const int64_t area = int64_t{size.height} * size.width;
  if (total == area) return absl::OkStatus();
  return InvalidArgument("its RLE run lengths total ", total, ", but the ", size.width, "x",
                         size.height, " image has ", area, " pixels");
}

absl::StatusOr<Runs> RunsOfCounts(std::span<const int32_t> counts, Size size) {
  FF_RETURN_IF_ERROR(CheckCounts(counts, size));
  Runs runs;
  int32_t position = 0;
  for (size_t i = 0; i < counts.size(); position += counts[i++]) {
    if (i % 2 == 1) Append({position, position + counts[i]}, runs);
  }
  return runs;
}

int32_t ToFineGrid(double coordinate) {
  FF_REQUIRE(std::abs(coordinate) <= limits::kPolygonExtent);
  return static_cast<int32_t>(std::trunc(kFineSteps * coordinate + 0.5));
}

absl::StatusOr<Runs> RunsOfPolygons(std::span<const std::span<const int32_t>> polygons, Size size) {
  Runs pieces;
  std::vector<int32_t> toggles;
  int64_t crossings = 0;
  for (const std::span<const int32_t> numbers : polygons) {
    const size_t points = numbers.size() / 2;
    if (points < 3) continue;
    const auto point = [&](size_t i) {
      return Point{numbers[i % points * 2], numbers[i % points * 2 + 1]};
    };
    for (size_t i = 0; i < points; ++i) {
      const auto [first, past] = ColumnsCrossed(point(i), point(i + 1), size.width);
      crossings += past - first;
    }
    if (crossings > limits::kOutlinePixels) {
      return LimitExceeded("its outline is longer than the limit of ", limits::kOutlinePixels,
                           " pixels");
    }
    toggles.clear();
    for (size_t i = 0; i < points; ++i) AddCrossings(point(i), point(i + 1), size, toggles);
    std::ranges::sort(toggles);
    // A closed ring crosses each column an even number of times.
    for (size_t i = 1; i < toggles.size(); i += 2) pieces.push_back({toggles[i - 1], toggles[i]});
  }
  if (polygons.size() > 1) std::ranges::sort(pieces, {}, &Run::begin);
  Runs runs;
  for (const Run& piece : pieces) Append(piece, runs);
  return runs;
}

}  // namespace framefeed::kernels

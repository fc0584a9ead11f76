#pragma once

#include <array>
#include <optional>
#include <string_view>

// What the names of a list's columns say about a row's stretch of its video.

namespace framefeed::internal {

enum class TimeUnit { kSeconds, kMilliseconds, kFrames };

struct TimeName {
  enum class Part {
    kStart,
    kEnd,
    kDuration,
    kOffset,  // The end after an onset, and the start before a duration.
    kSpan,    // The start and the end, as a list of two.
  };

  Part part;
  std::optional<TimeUnit> unit;  // Nothing unless the name states it.
};

// For names such as start, stop_sec, "Begin Time (s)", frame_end or duration_ms.
std::optional<TimeName> ParseTimeName(std::string_view name);

// Whether a word of the name speaks of a start or an end, as in video_start_pos or t0.
bool SuggestsStartOrEnd(std::string_view name);

// Whether a cell is written as some time is, unlike a word, a date or a file's name.
bool LooksLikeTime(std::string_view cell);

// The two items of a cell such as [1.5, 4]. Nothing for any other cell.
std::optional<std::array<std::string_view, 2>> SplitSpan(std::string_view cell);

// Takes 75.5, or 1:15.5 with minutes and hours.
std::optional<double> ParseTime(std::string_view cell);

}  // namespace framefeed::internal

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "framefeed/core/shared_cache.h"
#include "framefeed/datasets/clip_audio.h"
#include "framefeed/datasets/finding.h"
#include "framefeed/datasets/open_frames.h"
#include "framefeed/datasets/video_clips/row_times.h"
#include "framefeed/table/listing/labelled_files.h"

namespace framefeed::internal {

// Opens, describes and inspects the rows of a list of videos, for datasets that differ only in
// which frames they take. Thread-safe.
class VideoRows {
 public:
  struct Settings {
    OpenedFrames::Options opening;
    std::optional<double> frame_folder_fps = {};
    std::optional<ClipAudio> audio = {};
    bool sampler_counts_seconds = false;
    std::vector<const char*> keys_for_videos = {};  // Those that are set, and that folders ignore.
  };

  // These two read the options that VideoClips and VideoWindows share.
  template <typename Options>
  static ClipsFrom ClipsFromOf(const Options& options) {
    if (!options.has_clips_from()) return ClipsFrom::kUnstated;
    return std::array{ClipsFrom::kVideos, ClipsFrom::kFrameFolders,
                      ClipsFrom::kBoth}[options.clips_from()];
  }
  template <typename Options>
  static Settings SettingsOf(const Options& options, const Resources& resources) {
    const int64_t index_bytes = int64_t{options.index_memory_mb()} << 20;
    const VideoReaderOptions reading = {
        .threads = 1,  // The loader's threads already fill the cores.
        .stream = options.has_stream() ? options.stream() : -1,
        .tone_map = options.tone_map(),
        .square_pixels = options.square_pixels(),
        .index_by_decoding = options.index_by_decoding(),
        .index_cache = std::make_shared<IndexCache>(options.index_cache(), index_bytes,
                                                    options.open_readers()),
        .resources = resources};
    Settings settings = {.opening = {.reading = reading}};
    if (options.has_frame_folder_fps()) settings.frame_folder_fps = options.frame_folder_fps();
    if (options.has_audio()) settings.audio = ClipAudio::Of(options.audio());
    if (options.index_by_decoding()) settings.keys_for_videos.push_back("index_by_decoding");
    if (options.square_pixels()) settings.keys_for_videos.push_back("square_pixels");
    if (options.has_stream()) settings.keys_for_videos.push_back("stream");
    if (options.has_index_cache()) settings.keys_for_videos.push_back("index_cache");
    return settings;
  }

  // `files` must outlive it.
  VideoRows(const LabelledFiles& files, Settings settings)
      : files_(files), settings_(std::move(settings)) {}

  // Warns of the component's options that have no effect, and finds the usual lack of a rate.
  absl::Status CheckOptions(std::string_view component) const;

  bool IsPhoto(int64_t row) const;
  RowTimes TimesOf(int64_t row) const { return {files_, row}; }
  // All the frames of a row's file.
  absl::StatusOr<OpenedFrames> Open(int64_t row) const;
  // `frames` holds `clips` equally long clips of the row's file.
  absl::StatusOr<Sample> SampleOf(int64_t row, const OpenedFrames& opened,
                                  const std::vector<int64_t>& frames, int clips) const;
  // As Dataset::Inspect.
  absl::Status Inspect(int64_t row, Findings& findings) const;

 private:
  // Of the row's frames, if they are images in a folder.
  std::optional<double> FolderRateOf(int64_t row) const;
  // Whether the row would need a rate that nobody has stated, if it is a folder.
  bool LacksFolderRate(int64_t row) const;
  absl::Status RefuseWithoutRate(int64_t row) const;
  absl::Status CheckFirstFolderForRate() const;

  const LabelledFiles& files_;
  Settings settings_;
  SharedCache inspected_{/*budget=*/256 << 20};
};

}  // namespace framefeed::internal

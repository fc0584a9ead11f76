#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/data/add_field.h"
#include "framefeed/core/threads/cpu_count.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/datasets/video_clips/video_rows.h"
#include "framefeed/datasets/video_windows/video_windows.pb.h"
#include "framefeed/datasets/video_windows/window_grid.h"
#include "framefeed/decode/clip_runs.h"
#include "framefeed/decode/stretch.h"
#include "framefeed/table/shapes.h"

namespace framefeed {
namespace {

using internal::VideoRows;
using internal::WindowGrid;

constexpr int64_t kMostWindows = INT32_MAX;

// The videos, with a row for each. A row's shape has all the frames of its stretch.
class Videos final : public Table {
 public:
  Videos(const VideoWindowsOptions& options, internal::LabelledFiles files)
      : files_(std::move(files)), rows_(files_, SettingsOf(options, files_.resources())) {}

  const internal::LabelledFiles& files() const { return files_; }
  const VideoRows& rows() const { return rows_; }

  int64_t size() const override { return files_.size(); }
  std::string NameOf(int64_t row) const override { return files_.PathOf(row); }

  absl::StatusOr<SampleShape> ShapeOf(int64_t row) const override {
    FF_ASSIGN_OR_RETURN(const auto opened, rows_.Open(row));
    FF_ASSIGN_OR_RETURN(const auto stretch, StretchIn(*opened.frames, row));
    return SampleShape{opened.frames->frame_size(), stretch.extent().frames};
  }

  absl::StatusOr<internal::Stretch> StretchIn(const FrameSource& video, int64_t row) const {
    const TimeSpan time = rows_.TimesOf(row).In(video);
    return internal::Stretch::Of(video, time.start, time.end);
  }

 private:
  static VideoRows::Settings SettingsOf(const VideoWindowsOptions& options,
                                        const Resources& resources) {
    VideoRows::Settings settings = VideoRows::SettingsOf(options, resources);
    // Neighbouring windows want other frames of the same groups, which a cache should keep at once.
    settings.opening.reading.resources.frames_vary = true;
    return settings;
  }

  internal::LabelledFiles files_;
  VideoRows rows_;
};

WindowGrid GridOf(const VideoWindowsOptions& options) {
  using Tail = WindowGrid::Tail;
  const int64_t length = int64_t{options.num_frames()} * options.stride();
  return {.num_frames = options.num_frames(),
          .stride = options.stride(),
          .step = options.has_step() ? options.step() : length,
          .tail = std::array{Tail::kOverlap, Tail::kPad, Tail::kDrop}[options.tail()]};
}

class VideoWindows final : public Dataset, public Table {
 public:
  static Registry<Dataset>::Result Create(const VideoWindowsOptions& options,
                                          const Resources& resources) {
    FF_ASSIGN_OR_RETURN(auto files,
                        internal::LabelledFiles::Load(options, internal::kVideos, resources,
                                                      VideoRows::ClipsFromOf(options)));
    const auto videos = std::make_shared<const Videos>(options, std::move(files));
    FF_RETURN_IF_ERROR(videos->rows().CheckOptions("VideoWindows"));
    FF_ASSIGN_OR_RETURN(auto shapes, internal::ShapesOf(videos, UsableCores()));
    auto windows = std::make_shared<VideoWindows>(videos, std::move(shapes), GridOf(options));
    if (windows->size() > kMostWindows)
      return LimitExceeded("the videos have more than ", kMostWindows, " windows; raise `step`");
    FF_RETURN_IF_ERROR(windows->ReportTooShort());
    return windows;
  }

  VideoWindows(std::shared_ptr<const Videos> videos, std::vector<SampleShape> shapes,
               WindowGrid grid)
      : videos_(std::move(videos)), shapes_(std::move(shapes)), grid_(grid) {
    // A video that cannot be read has one window, so that on_error deals with it.
    for (const SampleShape& shape : shapes_)
      starts_.push_back(starts_.back() + (shape.size == Size() ? 1 : grid_.CountIn(shape.frames)));
  }

  const Table& table() const override { return *this; }
  int64_t size() const override { return starts_.back(); }
  std::string NameOf(int64_t index) const override { return videos_->NameOf(RowOf(index)); }
  std::vector<std::string> classes() const override { return videos_->files().table().classes; }
  bool wants_runs() const override { return true; }

  // It is counted in frames from the row's start, so that a state tells other windows apart.
  RowStretch StretchOf(int64_t index) const override {
    const int64_t row = RowOf(index);
    const double start = videos_->files().table().StretchOf(row).start +
                         static_cast<double>((index - starts_[row]) * grid_.step);
    return {start, start + static_cast<double>(grid_.span())};
  }

  absl::StatusOr<SampleShape> ShapeOf(int64_t index) const override {
    return SampleShape{shapes_[RowOf(index)].size, grid_.num_frames};
  }

  absl::StatusOr<std::vector<int64_t>> Labels() const override {
    return ForEachWindow(videos_->files().Labels());
  }

  absl::StatusOr<std::vector<double>> NumbersIn(const std::string& column) const override {
    return ForEachWindow(videos_->files().NumbersIn(column));
  }

  absl::StatusOr<Sample> Load(const Request& request) const override {
    const int64_t row = RowOf(request.index);
    FF_ASSIGN_OR_RETURN(const auto opened, videos_->rows().Open(row));
    FF_ASSIGN_OR_RETURN(const auto stretch, videos_->StretchIn(*opened.frames, row));
    const int64_t frames = stretch.extent().frames;
    if (shapes_[row].size == Size() || frames != shapes_[row].frames) {
      return DataLoss(videos_->NameOf(row),
                      ": it has changed since its windows were counted; open the dataset "
                      "again");
    }
    const auto frames_of = [&](int64_t index) {
      std::vector<int64_t> chosen = grid_.FramesOf(index - starts_[row], frames);
      for (int64_t& frame : chosen) frame += stretch.first();
      return chosen;
    };
    if (const std::optional<InOrder> in_order = InOrderOf(request); in_order && opened.video) {
      const auto continues = [&](int64_t index) {
        return index > starts_[row] && index < starts_[row + 1];
      };
      runs_.Join(*opened.video, request.index,
                 {size(), continues, frames_of, in_order->threads, in_order->runs});
    }
    FF_ASSIGN_OR_RETURN(Sample sample,
                        videos_->rows().SampleOf(row, opened, frames_of(request.index), 1));
    const std::pair<const char*, int64_t> places[] = {
        {"video_index", row},
        {"window_index", request.index - starts_[row]},
        {"window_count", starts_[row + 1] - starts_[row]}};
    for (const auto& [key, number] : places)
      FF_RETURN_IF_ERROR(internal::AddField(sample.meta, key, number, "VideoWindows"));
    return sample;
  }

  // A video's first window stands for all of it.
  absl::Status Inspect(int64_t index, Findings& findings) const override {
    const int64_t row = RowOf(index);
    return index == starts_[row] ? videos_->rows().Inspect(row, findings) : absl::OkStatus();
  }

 private:
  int64_t RowOf(int64_t index) const {
    return std::ranges::upper_bound(starts_, index) - starts_.begin() - 1;
  }

  // Outside a loader, only the requests themselves tell that they come in order.
  std::optional<InOrder> InOrderOf(const Request& request) const {
    if (request.attempt > 0 || request.neighbours) return std::nullopt;
    if (request.in_order) return request.in_order;
    if (latest_index_.exchange(request.index) == request.index - 1) return InOrder();
    return std::nullopt;
  }

  template <typename T>
  absl::StatusOr<std::vector<T>> ForEachWindow(absl::StatusOr<std::vector<T>> by_row) const {
    if (!by_row.ok() || by_row->empty()) return by_row;
    std::vector<T> values;
    for (int64_t row = 0; row < videos_->size(); ++row)
      values.resize(starts_[row + 1], (*by_row)[row]);
    return values;
  }

  absl::Status ReportTooShort() const {
    const auto first = std::ranges::adjacent_find(starts_);
    if (first == starts_.end()) return absl::OkStatus();
    constexpr const char* kRemedy = "leave out `tail: drop`, and they are padded";
    if (size() == 0) return InvalidArgument("every video is shorter than a window; ", kRemedy);
    int64_t count = 0;
    for (int64_t row = 0; row < videos_->size(); ++row) count += starts_[row] == starts_[row + 1];
    internal::Warn({internal::Warning::Kind::kLeftOut, videos_->NameOf(first - starts_.begin()),
                    absl::StrCat("it is shorter than a window; videos left out for that: ", count),
                    kRemedy});
    return absl::OkStatus();
  }

  std::shared_ptr<const Videos> videos_;
  std::vector<SampleShape> shapes_;  // By row.
  WindowGrid grid_;
  std::vector<int64_t> starts_ = {0};  // Each row's first window, and then the number of all.
  internal::ClipRuns runs_;
  mutable std::atomic<int64_t> latest_index_ = -1;
};

FRAMEFEED_REGISTER(Dataset, "VideoWindows", VideoWindows, VideoWindowsOptions);

}  // namespace
}  // namespace framefeed

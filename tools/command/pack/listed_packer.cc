#include "framefeed/tools/command/pack/listed_packer.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "framefeed/core/machine_faults.h"
#include "framefeed/datasets/video_clips/listed_videos.h"
#include "framefeed/datasets/video_clips/row_times.h"
#include "framefeed/io/cell_path.h"
#include "framefeed/io/location.h"
#include "framefeed/io/tar/tar_file.h"
#include "framefeed/tools/command/pack/cuts.h"
#include "framefeed/tools/command/pack/pack_photo.h"
#include "framefeed/tools/command/pack/pack_video.h"
#include "framefeed/tools/command/pack/packed_names.h"

namespace framefeed::command {

namespace {

// A shard's member is listed with the whole path of its shard, of which the name is enough.
std::string FromShardOn(const std::string& path) {
  const std::optional<internal::TarPath> tar = internal::TarPath::Of(path);
  if (!tar) return path;
  return absl::StrCat(std::filesystem::path(WithoutQuery(tar->archive)).stem().string(), "/",
                      tar->member);
}

// Likewise for a table's cell, whose row is enough besides.
std::string FromTableOn(std::string_view path) {
  const std::optional<internal::CellPath> cell = internal::CellPath::Of(std::string(path));
  if (!cell) return std::string(path);
  return absl::StrCat(std::filesystem::path(WithoutQuery(cell->table)).stem().string(), "/",
                      cell->row);
}

// The frames that a row shows.
struct Showing {
  int64_t row = 0;
  TimeSpan time;
  FrameRange frames;
};

}  // namespace

ListedPacker::ListedPacker(std::shared_ptr<const internal::ListedDataset> dataset, Options options)
    : dataset_(std::move(dataset)), options_(std::move(options)), list_(dataset_->files()) {
  options_.decoding.resources = options_.reading.resources = dataset_->files().resources();
  // A folder of frames is another video at each rate that a row gives it.
  std::map<std::pair<std::string_view, std::optional<double>>, size_t> places;
  std::vector<std::string> listed;
  for (int64_t row = 0; row < dataset_->size(); ++row) {
    const std::string_view path = table().paths[row];
    const std::optional<double> rate = IsPhoto(row) || internal::IsVideoName(path)
                                           ? std::nullopt
                                           : internal::RowTimes(dataset_->files(), row).fps();
    const auto [place, is_new] = places.try_emplace({path, rate}, sources_.size());
    if (is_new) {
      sources_.emplace_back();
      listed.push_back(options_.is_in_shards ? FromShardOn(std::string(path)) : FromTableOn(path));
    }
    sources_[place->second].rows.push_back(row);
  }
  for (size_t i = 0; std::string& stem : DistinctStems(listed))
    sources_[i++].stem = std::move(stem);
}

bool ListedPacker::IsPhoto(int64_t row) const {
  return dynamic_cast<const internal::ListedVideos*>(dataset_.get()) == nullptr ||
         (options_.has_photos && internal::IsPhotoName(table().paths[row]));
}

ListedPacker::Result ListedPacker::Pack(int64_t number, Copier& copier) {
  const Source& source = sources_[number];
  Result result;
  const absl::Status status = internal::Guarded([&]() -> absl::Status {
    absl::Status described;
    for (const int64_t row : source.rows) {
      list_.SetPlace(row, {source.stem + "@not-packed.mp4"});
      described.Update(list_.Describe(row));
    }
    FF_RETURN_IF_ERROR(described);
    return IsPhoto(source.rows[0]) ? PackPhotoOf(source, copier, result)
                                   : PackVideoOf(source, copier.folder(), result);
  });
  if (status.ok()) return result;
  result.outcomes.push_back({.source = PathOf(number), .result = status});
  for (const char* next : {".", "@"})
    result.failed_starts.push_back(options_.folder + source.stem + next);
  return result;
}

absl::Status ListedPacker::PackPhotoOf(const Source& source, Copier& copier, Result& result) {
  const std::string path = dataset_->NameOf(source.rows[0]);
  FF_ASSIGN_OR_RETURN(
      const PackedPhoto photo,
      PackPhoto(path, options_.decoding, options_.folder + source.stem, options_.settings, copier));
  for (const int64_t row : source.rows)
    list_.SetPlace(row, {photo.name.substr(options_.folder.size())});
  result.outcomes.push_back({Outcome::Kind::kPhoto, path, photo.packed});
  result.names.push_back(photo.name);
  return absl::OkStatus();
}

absl::Status ListedPacker::PackVideoOf(const Source& source, const std::filesystem::path& target,
                                       Result& result) {
  const std::string path = dataset_->NameOf(source.rows[0]);
  FF_ASSIGN_OR_RETURN(const internal::OpenedFrames opened,
                      static_cast<const internal::ListedVideos&>(*dataset_).Open(source.rows[0]));
  const FrameSource& video = *opened.frames;
  std::vector<Showing> showings;
  std::vector<FrameRange> wanted;
  for (const int64_t row : source.rows) {
    const internal::RowTimes times(dataset_->files(), row);
    const TimeSpan time = times.In(video);
    absl::StatusOr<FrameRange> frames = video.FramesBetween(time.start, time.end);
    if (const absl::Status uncut = times.CheckIsNotCutYet(video); !uncut.ok()) frames = uncut;
    if (frames.ok()) {
      showings.push_back({row, time, wanted.emplace_back(*frames)});
    } else {
      result.outcomes.push_back({.source = path, .result = frames.status()});
    }
  }
  std::ranges::sort(showings, {}, [](const Showing& each) { return each.frames.first; });

  FF_ASSIGN_OR_RETURN(
      const std::unique_ptr<Footage> footage,
      opened.video
          ? Footage::OfVideo(path, options_.reading)
          : Footage::OfFolder(std::static_pointer_cast<const FrameFolderReader>(opened.frames),
                              options_.reading.resources));
  auto next = showings.begin();
  for (const FrameRange frames : Joined(std::move(wanted))) {
    const auto first = next;
    while (next != showings.end() && next->frames.first <= frames.last) ++next;
    const Cut cut = CutOf(video, frames, opened.video ? options_.sound_after : 0);
    const std::string remark = cut.frames ? absl::StrCat("@", frames.first, "-", frames.last) : "";
    const std::string name = absl::StrCat(source.stem, remark, ".mp4");
    const std::filesystem::path file = target / (options_.folder + name);
    const auto pack = [&]() -> absl::StatusOr<Packed> {
      FF_ASSIGN_OR_RETURN(Packed packed, PackVideo(*footage, cut, file, options_.settings));
      FF_ASSIGN_OR_RETURN(const auto reader, VideoReader::Open(file, {.threads = 1}));
      for (const Showing& each : std::span(first, next)) {
        FF_ASSIGN_OR_RETURN(const RowStretch seconds, StretchAfter(cut, video, each.time, *reader));
        list_.SetPlace(each.row,
                       {name, seconds, frames.first, video.Timestamp(frames.first)->start});
      }
      return packed;
    };
    const Outcome& outcome = result.outcomes.emplace_back(Outcome::Kind::kVideo, path, pack());
    (outcome.result.ok() ? result.names : result.failed_starts).push_back(options_.folder + name);
  }
  return absl::OkStatus();
}

}  // namespace framefeed::command

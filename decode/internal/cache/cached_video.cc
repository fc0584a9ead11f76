#include "framefeed/decode/internal/cache/cached_video.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "framefeed/core/machine_faults.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/decode/internal/cache/packed_frame.h"
#include "framefeed/decode/internal/frames/frame_shrinker.h"

namespace framefeed::internal {
namespace {

using Targets = PixelSource::Targets;

// A thread holds an entry in memory until it is whole.
constexpr int64_t kRawBytesInEntry = 3 << 20;
constexpr int64_t kMostFramesInEntry = 64;
// A longer group, as in a recording with one key frame, is filled only as far as it is wanted.
constexpr int64_t kMostFramesFilledAhead = 1024;

struct Run {
  int64_t size() const { return end - first; }
  auto operator<=>(const Run&) const = default;

  int64_t first = 0;
  int64_t end = 0;
};

Run GroupAround(const VideoIndex& index, int64_t frame) {
  const auto later =
      std::ranges::upper_bound(index.entries, frame, {}, &VideoIndex::Entry::first_frame);
  return {later == index.entries.begin() ? 0 : std::prev(later)->first_frame,
          later == index.entries.end() ? index.frames.size() : later->first_frame};
}

// Requires targets that are sorted by frame.
Targets TargetsIn(Targets targets, Run run) {
  return {std::ranges::lower_bound(targets, run.first, {}, &FrameTarget::frame),
          std::ranges::lower_bound(targets, run.end, {}, &FrameTarget::frame)};
}

Targets TargetsOf(Targets targets, int64_t frame) { return TargetsIn(targets, {frame, frame + 1}); }

std::vector<int64_t> FramesOf(Targets targets) {
  std::vector<int64_t> frames;
  for (const FrameTarget& target : targets) {
    if (frames.empty() || frames.back() != target.frame) frames.push_back(target.frame);
  }
  return frames;
}

}  // namespace

// Serves the targets of one group of pictures.
class CachedVideo::Visit {
 public:
  Visit(const CachedVideo& video, const CacheKey& key, Run group, Targets targets,
        const Deliver& deliver)
      : cache_(*video.resources_.cache),
        file_(*video.file_),
        key_(key),
        keeps_groups_(video.resources_.frames_vary && !video.resources_.is_trial),
        group_(group),
        targets_(targets),
        deliver_(deliver),
        missing_(FramesOf(targets)) {
    const Size kept =
        ShrunkSize(file_.visible_size, video.resources_.short_side).value_or(file_.visible_size);
    raw_frame_bytes_ = int64_t{kept.height} * kept.width * 3 / 2;
    frames_in_entry_ =
        std::clamp<int64_t>(kRawBytesInEntry / raw_frame_bytes_, 1, kMostFramesInEntry);
  }

  // The wanted frames that have not been delivered.
  const std::vector<int64_t>& missing() const { return missing_; }

  absl::Status DeliverHits() {
    struct Hit {
      int64_t frame;
      Run run;
      const DiskCache::Entry* entry;
    };
    std::vector<Hit> hits;
    entries_.clear();
    for (const int64_t frame : missing_) {
      for (const bool in_group : {keeps_groups_, !keeps_groups_}) {
        const Run run = RunOf(frame, in_group);
        const DiskCache::Entry* const entry = EntryOf(run);
        if (entry == nullptr || entry->SizeOf(PartOf(frame, run)) == 0) continue;
        hits.push_back({frame, run, entry});
        entry->WillRead(PartOf(frame, run));
        break;
      }
    }
    std::set<int64_t> delivered;
    int64_t packed_bytes = 0;
    for (const auto& [frame, run, entry] : hits) {
      FF_RETURN_IF_ERROR(CheckInterrupt());
      const FrameUse use = {file_.stream.orientation.Apply(file_.visible_size),
                            TargetsOf(targets_, frame)};
      FF_ASSIGN_OR_RETURN(const auto planes, ReadFrame(*entry, PartOf(frame, run), use));
      if (!planes) {
        damaged_.insert(run);
        continue;
      }
      FF_RETURN_IF_ERROR(deliver_(*planes, use.targets));
      delivered.insert(frame);
      packed_bytes += entry->SizeOf(PartOf(frame, run));
    }
    const auto count = static_cast<int64_t>(
        std::erase_if(missing_, [&](int64_t frame) { return delivered.contains(frame); }));
    CountWork(Work::kCacheHits, count);
    cache_.coverage()->NoteCovered(count, count * raw_frame_bytes_, packed_bytes);
    return absl::OkStatus();
  }

  // Decodes what the cache lacks, keeps it, and delivers the missing frames on the way.
  absl::Status Fill(const Decode& decode) {
    std::optional<FileLock> claim;
    if (!RunsToAdd().empty()) {
      FF_ASSIGN_OR_RETURN(FileLock taken, cache_.Claim(KeyOf(group_)));
      claim.emplace(std::move(taken));
      // Whoever held the claim may have added them.
      damaged_.clear();
      FF_RETURN_IF_ERROR(DeliverHits());
    }
    CountWork(Work::kCacheMisses, std::ssize(missing_));
    const std::vector<Run> runs = RunsToAdd();
    for (const Run run : RunsLacking()) {
      if (!std::ranges::binary_search(runs, run)) NoteDeclined(run);
    }
    if (runs.empty()) return absl::OkStatus();

    std::vector<int64_t> frames;
    for (const Run run : runs) {
      for (int64_t frame = run.first; frame < run.end; ++frame) frames.push_back(frame);
    }
    std::set<int64_t> delivered;
    const absl::Status status = decode(frames, [&](int64_t frame, const DecodedFrame& planes) {
      FF_RETURN_IF_ERROR(Collect(frame, planes));
      if (!std::ranges::binary_search(missing_, frame)) return absl::OkStatus();
      FF_RETURN_IF_ERROR(deliver_(planes, TargetsOf(targets_, frame)));
      delivered.insert(frame);
      return absl::OkStatus();
    });
    if (status.ok()) PutCollected();
    std::erase_if(missing_, [&](int64_t frame) { return delivered.contains(frame); });
    // A fault among frames that nobody wants must not fail the sample.
    return BlamesTheFile(status) ? absl::OkStatus() : status;
  }

 private:
  static int PartOf(int64_t frame, Run run) { return static_cast<int>(frame - run.first); }

  Run RunOf(int64_t frame, bool in_group) const {
    if (!in_group) return {frame, frame + 1};
    const int64_t first = frame - (frame - group_.first) % frames_in_entry_;
    return {first, std::min(first + frames_in_entry_, group_.end)};
  }

  CacheKey KeyOf(Run run) const { return key_.With(absl::StrCat(run.first, " to ", run.end)); }

  // Null if the cache lacks it.
  const DiskCache::Entry* EntryOf(Run run) {
    const auto [known, is_new] = entries_.try_emplace(run);
    if (is_new) known->second = cache_.Find(KeyOf(run));
    return known->second && known->second->parts() == run.size() ? &*known->second : nullptr;
  }

  // Ascending. It is empty if the missing frames are only those that were lost when their entries
  // were made.
  std::vector<Run> RunsLacking() {
    const auto lacks = [&](Run run) { return EntryOf(run) == nullptr || damaged_.contains(run); };
    std::vector<Run> runs;
    for (const int64_t frame : missing_) {
      if (const Run run = RunOf(frame, keeps_groups_); lacks(run)) runs.push_back(run);
    }
    if (runs.empty() || !keeps_groups_) return runs;
    const int64_t end = std::min(group_.end, missing_.back() + kMostFramesFilledAhead);
    runs.clear();
    for (int64_t frame = group_.first; frame < end; frame += frames_in_entry_) {
      if (const Run run = RunOf(frame, /*in_group=*/true); lacks(run)) runs.push_back(run);
    }
    return runs;
  }

  std::vector<Run> RunsToAdd() {
    std::vector<Run> runs = RunsLacking();
    std::erase_if(runs, [&](Run run) { return !cache_.MayAdd(KeyOf(run)); });
    return runs;
  }

  int64_t MissingIn(Run run) const {
    return std::ranges::lower_bound(missing_, run.end) -
           std::ranges::lower_bound(missing_, run.first);
  }

  void NoteDeclined(Run run) const {
    cache_.coverage()->NoteDeclined(MissingIn(run), KeyOf(run).place_hash(),
                                    run.size() * raw_frame_bytes_);
  }

  absl::Status Collect(int64_t frame, const DecodedFrame& planes) {
    if (const Run run = RunOf(frame, keeps_groups_); run != collecting_) {
      PutCollected();
      collecting_ = run;
      parts_.assign(run.size(), "");
      packer_ = FramePacker(run.size());
    }
    FF_ASSIGN_OR_RETURN(parts_[PartOf(frame, collecting_)], packer_.Pack(planes));
    return absl::OkStatus();
  }

  // The part of a lost frame stays empty.
  void PutCollected() {
    // A decoder that lacked memory may have given wrong pixels, and so may one that was misled.
    if (parts_.empty() || watch_.saw_shortage() || file_.table_misleads() != knew_of_table_) return;
    int64_t packed_bytes = 0;
    for (const std::string_view part : parts_) packed_bytes += std::ssize(part);
    if (!cache_.Put(KeyOf(collecting_), parts_)) return NoteDeclined(collecting_);
    cache_.coverage()->NoteCovered(MissingIn(collecting_), collecting_.size() * raw_frame_bytes_,
                                   packed_bytes);
  }

  const DiskCache& cache_;
  const VideoFile& file_;
  const CacheKey& key_;
  bool keeps_groups_;
  Run group_;
  Targets targets_;
  const Deliver& deliver_;
  std::vector<int64_t> missing_;
  int64_t raw_frame_bytes_;  // As for 4:2:0 with 8 bits.
  int64_t frames_in_entry_;
  std::map<Run, std::optional<DiskCache::Entry>> entries_;
  std::set<Run> damaged_;

  ShortageWatch watch_;
  bool knew_of_table_ = file_.table_misleads();
  Run collecting_;
  FramePacker packer_;
  std::vector<std::string_view> parts_;
};

CachedVideo::CachedVideo(Resources resources, const CacheKey& key,
                         std::shared_ptr<const VideoFile> file)
    : resources_(std::move(resources)),
      table_misleads_(key.With("misleads")),
      file_(std::move(file)) {
  const bool shrinks = ShrunkSize(file_->visible_size, resources_.short_side).has_value();
  frames_ = key.With(absl::StrCat("short side ", shrinks ? resources_.short_side : 0, " frames"));
}

absl::StatusOr<std::vector<FrameTarget>> CachedVideo::Serve(Targets unsorted, const Decode& decode,
                                                            const Deliver& deliver) const {
  std::vector<FrameTarget> targets(unsorted.begin(), unsorted.end());
  std::ranges::stable_sort(targets, {}, &FrameTarget::frame);
  const bool knows_of_table = file_->table_misleads();
  const bool misleads = knows_of_table || (file_->index.method == VideoIndex::Method::kTable &&
                                           resources_.cache->Find(table_misleads_));
  const CacheKey key = misleads ? frames_.With("after a scan") : frames_;
  std::vector<FrameTarget> rest;
  for (Targets left = targets; !left.empty();) {
    const Run group = GroupAround(file_->index, left[0].frame);
    const Targets own = TargetsIn(left, group);
    left = left.subspan(own.size());
    Visit visit(*this, key, group, own, deliver);
    FF_RETURN_IF_ERROR(visit.DeliverHits());
    // Only a process that has scanned such a file itself is certain to decode it right.
    if (!visit.missing().empty() && misleads == knows_of_table)
      FF_RETURN_IF_ERROR(visit.Fill(decode));
    // What was delivered before the table proved misleading may have been wrong.
    if (file_->table_misleads() != knows_of_table) return targets;
    for (const int64_t frame : visit.missing())
      std::ranges::copy(TargetsOf(own, frame), std::back_inserter(rest));
  }
  return rest;
}

void CachedVideo::NoteWhetherTableMisleads() const {
  if (file_->table_misleads() && !resources_.cache->Find(table_misleads_))
    resources_.cache->Put(table_misleads_, {});
}

}  // namespace framefeed::internal

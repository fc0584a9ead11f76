#include "framefeed/decode/internal/video/parallel_decode.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/core/threads/ordered_workers.h"

namespace framefeed::internal {
namespace {

// Decoding this many pixels takes some milliseconds, which repays starting threads and decoders.
constexpr int64_t kLeastPixels = 1 << 24;
// No group may be more than this part of the work.
constexpr int kLeastShares = 3;
constexpr std::chrono::milliseconds kInterruptPoll(20);

// Takes frames from the workers to the calling thread. It holds only a few, as they are full size.
class Handover {
 public:
  struct Decoded {
    int64_t frame = 0;
    FramePtr pixels;
  };

  explicit Handover(int workers) : capacity_(workers), working_(workers) {}

  absl::Status Put(Decoded decoded) {
    std::unique_lock lock(mutex_);
    while (!changed_.wait_for(lock, kInterruptPoll, [this] { return waiting_.size() < capacity_; }))
      FF_RETURN_IF_ERROR(CheckInterrupt());
    waiting_.push_back(std::move(decoded));
    changed_.notify_all();
    return absl::OkStatus();
  }

  void EndWorker(const absl::Status& status) {
    const std::lock_guard lock(mutex_);
    failure_.Update(status);
    --working_;
    changed_.notify_all();
  }

  // Without pixels once all workers have ended.
  absl::StatusOr<Decoded> Take() {
    while (true) {
      FF_RETURN_IF_ERROR(CheckInterrupt());
      std::unique_lock lock(mutex_);
      const auto has_news = [this] { return !waiting_.empty() || working_ == 0 || !failure_.ok(); };
      if (!changed_.wait_for(lock, kInterruptPoll, has_news)) continue;
      FF_RETURN_IF_ERROR(failure_);
      if (waiting_.empty()) return Decoded();
      Decoded decoded = std::move(waiting_.front());
      waiting_.pop_front();
      changed_.notify_all();
      return decoded;
    }
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Decoded> waiting_;
  size_t capacity_;
  int working_;
  absl::Status failure_;
};

// The workers own it with the caller, as one that is stuck in a read may outlive the call.
struct Job {
  absl::Status Work() {
    DecodeSession session(setup.source, setup.file, nullptr, /*threads=*/1, setup.skip_unwanted);
    const auto hand_over = [this](int64_t frame, const AVFrame& pixels) {
      return handover.Put({frame, SharedFrame(pixels)});
    };
    for (size_t group = next_group++; group < groups.size(); group = next_group++)
      FF_RETURN_IF_ERROR(session.Decode(groups[group], /*sequential=*/false, hand_over).status());
    packets_decoded += session.packets_decoded();
    return absl::OkStatus();
  }

  const ParallelDecode setup;
  const FrameGroups groups;
  Handover handover;
  std::atomic<size_t> next_group = 0;
  std::atomic<int64_t> packets_decoded = 0;
};

}  // namespace

FrameGroups GroupsWorthThreads(const VideoIndex& index, std::span<const int64_t> frames) {
  // Where seeks have to be verified, a failed one falls back on earlier groups.
  if (std::ssize(frames) < kLeastShares || index.method == VideoIndex::Method::kDecode) return {};
  struct Group {
    int64_t packets = 0;
    std::vector<int64_t> frames;
  };
  std::map<int32_t, Group> by_entry;
  const Lessons none;
  for (const int64_t frame : frames) {
    const int32_t entry = EntryFor(index, none, frame).packet;
    Group& group = by_entry[entry];
    group.packets = std::max<int64_t>(group.packets, index.frames[frame].packet - entry + 1);
    group.frames.push_back(frame);
  }
  std::multimap<int64_t, std::vector<int64_t>, std::greater<>> by_work;
  int64_t packets = 0;
  for (auto& [entry, group] : by_entry) {
    packets += group.packets;
    by_work.emplace(group.packets, std::move(group.frames));
  }
  const int64_t pixels = packets * index.coded_size.height * index.coded_size.width;
  if (pixels < kLeastPixels || packets < kLeastShares * by_work.begin()->first) return {};
  FrameGroups groups;
  for (auto& [work, group] : by_work) groups.push_back(std::move(group));
  return groups;
}

absl::StatusOr<std::vector<int64_t>> ParallelDecode::Run(FrameGroups groups,
                                                         const DecodeSession::Sink& sink) {
  std::set<int64_t> missing;
  for (const std::vector<int64_t>& group : groups) missing.insert(group.begin(), group.end());
  const int count = static_cast<int>(std::min<int64_t>(threads, std::ssize(groups)));
  const std::shared_ptr<Job> job(new Job{*this, std::move(groups), Handover(count)});
  OrderedWorkers workers(
      count, [job](int64_t) { job->handover.EndWorker(Guarded([&] { return job->Work(); })); });
  if (workers.HasFailed()) return workers.Await(count);
  workers.Allow(count);
  while (true) {
    FF_ASSIGN_OR_RETURN(const Handover::Decoded decoded, job->handover.Take());
    if (!decoded.pixels) break;
    FF_RETURN_IF_ERROR(sink(decoded.frame, *decoded.pixels));
    missing.erase(decoded.frame);
  }
  packets_decoded += job->packets_decoded;
  return std::vector(missing.begin(), missing.end());
}

}  // namespace framefeed::internal

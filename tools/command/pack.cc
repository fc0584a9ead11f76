#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <map>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_format.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/cpu_count.h"
#include "framefeed/core/threads/ordered_workers.h"
#include "framefeed/datasets/listing/media.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/location.h"
#include "framefeed/tools/command/pack/pack_video.h"
#include "framefeed/tools/command/progress_bar.h"
#include "framefeed/tools/command/verbs.h"

namespace framefeed::command {

namespace {

namespace fs = std::filesystem;

struct Job {
  std::string source;
  fs::path target;
  absl::StatusOr<Packed> result = Packed();
};

absl::Status CheckApart(const std::string& source, const std::string& target) {
  if (IsUrl(source)) return absl::OkStatus();
  std::error_code ignored;
  const auto resolved = [&](const fs::path& path) {
    return (fs::weakly_canonical(fs::absolute(path), ignored) / "").string();
  };
  if (!resolved(source).starts_with(resolved(target)) &&
      !resolved(target).starts_with(resolved(source)))
    return absl::OkStatus();
  return InvalidArgument(source, " and ", target, ": neither folder may hold the other");
}

// A name gets the extension .mp4 in place of its own, or after it where two would then be alike.
std::vector<Job> PlanJobs(const PackArguments& arguments, const std::vector<std::string>& files) {
  const auto renamed = [](const std::string& file) {
    return fs::path(file).replace_extension(".mp4").string();
  };
  std::map<std::string, int> uses;
  for (const std::string& file : files) ++uses[renamed(file)];
  std::vector<Job> jobs;
  for (const std::string& file : files) {
    std::string name = renamed(file);
    if (name != file && uses[name] > 1) {
      for (name = file + ".mp4"; uses[name]++ > 0;) name += ".mp4";
    }
    jobs.push_back({JoinListed(arguments.source, file), fs::path(arguments.target) / name});
  }
  return jobs;
}

absl::Status Summarize(const std::vector<Job>& jobs, const std::string& target, double seconds) {
  Packed total;
  int64_t packed = 0;
  int64_t existed = 0;
  const Job* worst = nullptr;
  for (const Job& job : jobs) {
    if (!job.result.ok()) continue;
    ++packed;
    existed += job.result->existed;
    total = {total.source_bytes + job.result->source_bytes, total.bytes + job.result->bytes,
             total.psnr + job.result->psnr};
    if (worst == nullptr || job.result->psnr < worst->result->psnr) worst = &job;
  }
  std::cout << absl::StrFormat("Packed %d videos into %s in %.1f s; %d were done before\n", packed,
                               target, seconds, existed);
  if (worst != nullptr) {
    const auto megabytes = [](int64_t bytes) { return static_cast<double>(bytes) / 1e6; };
    std::cout << absl::StrFormat("Size: %.2f MB, %.0f%% of the sources' %.2f MB\n",
                                 megabytes(total.bytes),
                                 100 * megabytes(total.bytes) / megabytes(total.source_bytes),
                                 megabytes(total.source_bytes));
    std::cout << absl::StrFormat(
        "PSNR against the scaled frames: %.2f dB on average; the lowest is %.2f dB, for %s\n",
        total.psnr / static_cast<double>(packed), worst->result->psnr,
        internal::Printable(worst->source));
  }
  if (packed == std::ssize(jobs)) return absl::OkStatus();
  std::cout << "Failed:\n";
  for (const Job& job : jobs) {
    if (!job.result.ok()) std::cout << "  " << job.result.status().message() << "\n";
  }
  return DataLoss(std::ssize(jobs) - packed, " of ", jobs.size(), " videos could not be packed");
}

}  // namespace

absl::Status Pack(const PackArguments& arguments) {
  FF_RETURN_IF_ERROR(Mp4Writer::CheckEncoder());
  if (arguments.target.empty()) return InvalidArgument("the packed videos need a folder");
  if (IsUrl(arguments.target))
    return InvalidArgument(arguments.target, ": the target must be a local folder");
  FF_ASSIGN_OR_RETURN(const std::vector<std::string> files,
                      ListFiles(arguments.source, internal::IsVideoName));
  if (files.empty())
    return InvalidArgument(arguments.source, ": there is no video in it or its sub-folders");
  FF_RETURN_IF_ERROR(CheckApart(LocalIfFileUrl(arguments.source), arguments.target));
  std::error_code error;
  fs::create_directories(arguments.target, error);
  const int folder = open(arguments.target.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return internal::ErrorOfCall(error ? error.value() : errno, arguments.target);
  const absl::Cleanup closer = [&] { close(folder); };
  if (flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    return absl::FailedPreconditionError(
        absl::StrCat(arguments.target, ": another pack is writing to it"));
  }

  const auto jobs = std::make_shared<std::vector<Job>>(PlanJobs(arguments, files));
  internal::OrderedWorkers workers(
      arguments.threads > 0 ? arguments.threads : UsableCores(),
      [jobs, settings = arguments.settings](int64_t i) {
        Job& job = (*jobs)[i];
        job.result = internal::Guarded([&] { return PackVideo(job.source, job.target, settings); });
      });
  workers.Allow(std::ssize(*jobs));
  ProgressBar bar(std::ssize(*jobs), "videos");
  for (int64_t done = 0; done < std::ssize(*jobs); bar.Update(++done))
    FF_RETURN_IF_ERROR(workers.Await(done + 1));
  bar.Clear();
  return Summarize(*jobs, arguments.target, bar.seconds());
}

}  // namespace framefeed::command

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <set>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_format.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/cpu_count.h"
#include "framefeed/core/threads/ordered_workers.h"
#include "framefeed/io/location.h"
#include "framefeed/tools/command/pack/leftovers.h"
#include "framefeed/tools/command/pack/pack_video.h"
#include "framefeed/tools/command/progress_bar.h"
#include "framefeed/tools/command/verbs.h"

namespace framefeed::command {

namespace {

namespace fs = std::filesystem;

// Of a copy, the result has only the origin.
struct Job {
  PackPlan::File file;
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

absl::Status MakeFolders(const PackPlan& plan, const fs::path& target) {
  for (const std::string& folder : plan.folders) {
    std::error_code error;
    fs::create_directories(target / folder, error);
    FF_RETURN_IF_ERROR(internal::ErrorOfCall(error.value(), (target / folder).string()));
  }
  return absl::OkStatus();
}

absl::StatusOr<Packed> Do(const PackPlan::File& file, const PackArguments& arguments,
                          Copier& copier) {
  if (file.kind == PackPlan::Kind::kVideo)
    return PackVideo(file.source, fs::path(arguments.target) / file.name, arguments.settings);
  FF_ASSIGN_OR_RETURN(std::string origin, copier.Copy(file));
  return Packed{.origin = std::move(origin)};
}

void Summarize(const std::vector<Job>& jobs, const std::string& target, double seconds) {
  int64_t copies = 0;
  Packed total;
  int64_t packed = 0;
  int64_t existed = 0;
  const Job* worst = nullptr;
  for (const Job& job : jobs) {
    if (!job.result.ok()) continue;
    if (job.file.kind != PackPlan::Kind::kVideo) {
      ++copies;
      continue;
    }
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
        internal::Printable(worst->file.source));
  }
  if (copies > 0) std::cout << "Other files, copied as they are: " << copies << "\n";
}

absl::Status ReportFailures(const std::vector<Job>& jobs, const Leftovers& leftovers) {
  std::vector<absl::Status> failures;
  for (const Job& job : jobs) {
    if (!job.result.ok()) failures.push_back(job.result.status());
  }
  const size_t unpacked = failures.size();
  failures.insert(failures.end(), leftovers.differences.begin(), leftovers.differences.end());
  if (failures.empty()) return absl::OkStatus();
  std::cout << "Failed:\n";
  for (const absl::Status& failure : failures)
    std::cout << "  " << internal::Printable(failure.message()) << "\n";
  if (unpacked > 0) return DataLoss(unpacked, " of ", jobs.size(), " files could not be packed");
  return DataLoss("the packed folder holds more than its source, such as ", failures[0].message());
}

}  // namespace

absl::Status Pack(const PackArguments& arguments) {
  FF_RETURN_IF_ERROR(Mp4Writer::CheckEncoder());
  if (arguments.target.empty()) return InvalidArgument("the packed videos need a folder");
  if (IsUrl(arguments.target))
    return InvalidArgument(arguments.target, ": the target must be a local folder");
  FF_ASSIGN_OR_RETURN(const PackPlan plan, PackPlan::For(arguments.source));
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

  FF_RETURN_IF_ERROR(MakeFolders(plan, arguments.target));
  const auto copier = std::make_shared<Copier>(arguments.target);
  const auto jobs = std::make_shared<std::vector<Job>>();
  for (const PackPlan::File& file : plan.files) jobs->push_back({file});
  internal::OrderedWorkers workers(
      arguments.threads > 0 ? arguments.threads : UsableCores(),
      [jobs, arguments, copier](int64_t i) {
        Job& job = (*jobs)[i];
        job.result = internal::Guarded([&] { return Do(job.file, arguments, *copier); });
      });
  workers.Allow(std::ssize(*jobs));
  ProgressBar bar(std::ssize(*jobs), "files");
  std::set<std::string> origins;
  for (int64_t done = 0; done < std::ssize(*jobs); bar.Update(++done)) {
    FF_RETURN_IF_ERROR(workers.Await(done + 1));
    if (const auto& result = (*jobs)[done].result; result.ok()) origins.insert(result->origin);
  }
  bar.Clear();
  Summarize(*jobs, arguments.target, bar.seconds());
  FF_ASSIGN_OR_RETURN(const Leftovers leftovers,
                      Leftovers::Sweep(arguments.target, plan, *copier, origins, arguments.prune));
  if (leftovers.deleted > 0)
    std::cout << "Deleted, as their sources have moved or gone: " << leftovers.deleted << "\n";
  return ReportFailures(*jobs, leftovers);
}

}  // namespace framefeed::command

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <iostream>
#include <set>

#include "absl/cleanup/cleanup.h"
#include "framefeed/core/bad_sample.h"
#include "framefeed/core/config/config.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/cpu_count.h"
#include "framefeed/core/threads/ordered_workers.h"
#include "framefeed/io/location.h"
#include "framefeed/tools/command/pack/dataset_packer.h"
#include "framefeed/tools/command/pack/leftovers.h"
#include "framefeed/tools/command/pack/mp4_writer.h"
#include "framefeed/tools/command/pack/pack_report.h"
#include "framefeed/tools/command/pack/pack_video.h"
#include "framefeed/tools/command/progress_bar.h"
#include "framefeed/tools/command/verbs.h"

namespace framefeed::command {

namespace {

namespace fs = std::filesystem;

bool IsConfig(const std::string& source) {
  constexpr std::string_view kExtensions[] = {".yaml", ".yml", ".json"};
  std::error_code absent;
  return (HasExtension(source, kExtensions) ||
          SyntaxOfFile(WithoutQuery(source)) == ConfigSyntax::kTextProto) &&
         !fs::is_directory(LocalIfFileUrl(source), absent);
}

// Makes the folder, and keeps any other pack out of it while `work` runs.
absl::Status WhileLocked(const std::string& target, const std::function<absl::Status()>& work) {
  std::error_code error;
  fs::create_directories(target, error);
  const int folder = open(target.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return internal::ErrorOfCall(error ? error.value() : errno, target);
  const absl::Cleanup closer = [&] { close(folder); };
  if (flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    return absl::FailedPreconditionError(absl::StrCat(target, ": another pack is writing to it"));
  return work();
}

// Runs `count` jobs on the threads, and shows `take` their results in order. `job` must own what it
// uses. It returns the seconds that all took.
template <typename Result>
absl::StatusOr<double> RunJobs(int64_t count, int threads, std::function<Result(int64_t)> job,
                               const std::function<void(Result)>& take) {
  const auto results = std::make_shared<std::vector<Result>>(count);
  internal::OrderedWorkers workers(threads > 0 ? threads : UsableCores(),
                                   [results, job](int64_t i) { (*results)[i] = job(i); });
  workers.Allow(count);
  ProgressBar bar(count, "files");
  for (int64_t done = 0; done < count; bar.Update(++done)) {
    FF_RETURN_IF_ERROR(workers.Await(done + 1));
    take(std::move((*results)[done]));
  }
  bar.Clear();
  return bar.seconds();
}

absl::StatusOr<Packed> PackOrCopy(const PackPlan::File& file, const PackSettings& settings,
                                  Copier& copier) {
  if (file.kind == PackPlan::Kind::kVideo)
    return PackVideo(file.source, copier.folder() / file.name, settings);
  FF_ASSIGN_OR_RETURN(std::string origin, copier.Copy(file));
  return Packed{.origin = std::move(origin)};
}

absl::Status PackFolder(const std::shared_ptr<const PackPlan>& plan,
                        const PackArguments& arguments) {
  for (const std::string& folder : plan->folders) {
    const fs::path path = fs::path(arguments.target) / folder;
    std::error_code error;
    fs::create_directories(path, error);
    FF_RETURN_IF_ERROR(internal::ErrorOfCall(error.value(), path.string()));
  }
  const auto copier = std::make_shared<Copier>(arguments.target);
  const auto job = [plan, copier, settings = arguments.settings](int64_t i) {
    const PackPlan::File& file = plan->files[i];
    return Outcome{
        file.kind == PackPlan::Kind::kVideo ? Outcome::Kind::kVideo : Outcome::Kind::kCopy,
        file.source, internal::Guarded([&] { return PackOrCopy(file, settings, *copier); })};
  };
  PackReport report;
  std::set<std::string> origins;
  const auto take = [&](const Outcome& outcome) {
    report.Add(outcome);
    if (outcome.result.ok()) origins.insert(outcome.result->origin);
  };
  FF_ASSIGN_OR_RETURN(const double seconds,
                      RunJobs<Outcome>(std::ssize(plan->files), arguments.threads, job, take));
  report.PrintSummary(arguments.target, seconds);
  FF_ASSIGN_OR_RETURN(const Leftovers leftovers,
                      Leftovers::Sweep(arguments.target, *plan, *copier, origins, arguments.prune));
  if (leftovers.deleted > 0)
    std::cout << "Deleted, as their sources have moved or gone: " << leftovers.deleted << "\n";
  return report.PrintFailures(leftovers.differences);
}

// Whether the failure would come again on any machine, and so makes a bad sample of its row.
bool LiesInTheSource(const absl::Status& failure) {
  return internal::CostsOnlyItsSample(failure) && !absl::IsFailedPrecondition(failure);
}

absl::Status PackDataset(const std::shared_ptr<DatasetPacker>& packer,
                         const PackArguments& arguments) {
  const auto copier = std::make_shared<Copier>(arguments.target);
  std::vector<std::pair<ListedPacker*, int64_t>> sources;
  for (const auto& part : packer->parts()) {
    for (int64_t i = 0; i < part->source_count(); ++i) sources.emplace_back(part.get(), i);
  }
  const int64_t count = std::ssize(sources);
  auto job = [packer, copier, sources = std::move(sources)](int64_t i) {
    return sources[i].first->Pack(sources[i].second, *copier);
  };
  PackReport report;
  std::set<std::string> listed;
  std::vector<std::string> failed_starts;
  bool may_go_better = false;
  const auto take = [&](const ListedPacker::Result& result) {
    for (const Outcome& outcome : result.outcomes) {
      report.Add(outcome);
      if (!outcome.result.ok() && !LiesInTheSource(outcome.result.status())) may_go_better = true;
    }
    listed.insert(result.names.begin(), result.names.end());
    std::ranges::copy(result.failed_starts, std::back_inserter(failed_starts));
  };
  FF_ASSIGN_OR_RETURN(const double seconds, RunJobs<ListedPacker::Result>(count, arguments.threads,
                                                                          std::move(job), take));
  report.PrintSummary(arguments.target, seconds);

  FF_ASSIGN_OR_RETURN(std::vector<std::string> unlisted, UnlistedFiles(*copier, listed));
  // What was packed from a source that has since gone may be its last copy.
  const bool would_drop_rows =
      !arguments.prune && std::ranges::any_of(failed_starts, [&](const std::string& start) {
        const auto found = std::ranges::lower_bound(unlisted, start);
        return found != unlisted.end() && found->starts_with(start);
      });
  if (may_go_better || would_drop_rows) {
    std::cout << "No list or config was written, as "
              << (may_go_better
                      ? "another run may pack what has failed\n"
                      : "a file that was packed before has failed; --prune gives it up\n");
    return report.PrintFailures();
  }
  FF_ASSIGN_OR_RETURN(const std::vector<std::string> written, packer->WriteConfig(*copier));
  std::cout << "Its config is " << (copier->folder() / DatasetPacker::kConfigName).string() << "\n";
  std::erase_if(unlisted,
                [&](const std::string& name) { return std::ranges::count(written, name) > 0; });
  if (!unlisted.empty()) {
    if (arguments.prune) FF_RETURN_IF_ERROR(DeleteFiles(arguments.target, unlisted));
    std::cout << (arguments.prune ? "Deleted, as no row names them: "
                                  : "Files that no row names any more, which --prune deletes: ")
              << unlisted.size() << "\n";
  }
  return report.PrintFailures();
}

}  // namespace

absl::Status Pack(const PackArguments& arguments) {
  FF_RETURN_IF_ERROR(Mp4Writer::CodecFor(arguments.settings).status());
  if (arguments.target.empty()) return InvalidArgument("the packed videos need a folder");
  if (IsUrl(arguments.target))
    return InvalidArgument(arguments.target, ": the target must be a local folder");
  if (IsConfig(arguments.source)) {
    FF_ASSIGN_OR_RETURN(const auto packer,
                        DatasetPacker::Open(arguments.source, arguments.settings));
    FF_RETURN_IF_ERROR(packer->CheckTarget(arguments.target));
    return WhileLocked(arguments.target, [&] { return PackDataset(packer, arguments); });
  }
  FF_ASSIGN_OR_RETURN(PackPlan plan, PackPlan::For(arguments.source));
  FF_RETURN_IF_ERROR(CheckApart(arguments.source, arguments.target));
  return WhileLocked(arguments.target, [&] {
    return PackFolder(std::make_shared<PackPlan>(std::move(plan)), arguments);
  });
}

}  // namespace framefeed::command

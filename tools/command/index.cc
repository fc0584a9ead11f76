#include <iostream>

#include "framefeed/core/status.h"
#include "framefeed/core/threads/cpu_count.h"
#include "framefeed/core/threads/ordered_workers.h"
#include "framefeed/datasets/listing/media.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/location.h"
#include "framefeed/tools/command/progress_bar.h"
#include "framefeed/tools/command/verbs.h"

namespace framefeed::command {
namespace {

struct Job {
  std::string path;
  absl::Status status;
};

absl::StatusOr<std::vector<Job>> FindVideos(const std::vector<std::string>& inputs) {
  std::vector<Job> jobs;
  for (const std::string& input : inputs) {
    FF_ASSIGN_OR_RETURN(const bool folder, IsFolder(input));
    if (!folder) {
      jobs.push_back({input});
      continue;
    }
    FF_ASSIGN_OR_RETURN(const std::vector<std::string> files,
                        ListFiles(input, internal::IsVideoName));
    if (files.empty())
      return InvalidArgument(input, ": there is no video in it or its sub-folders");
    for (const std::string& file : files) jobs.push_back({JoinPath(input, file)});
  }
  return jobs;
}

}  // namespace

absl::Status Index(const IndexArguments& arguments) {
  if (arguments.cache.empty()) return InvalidArgument("--cache needs a folder");
  const auto jobs = std::make_shared<std::vector<Job>>();
  FF_ASSIGN_OR_RETURN(*jobs, FindVideos(arguments.inputs));
  const VideoReaderOptions options = {.index_cache =
                                          std::make_shared<IndexCache>(arguments.cache, 0)};
  internal::OrderedWorkers workers(
      arguments.threads > 0 ? arguments.threads : UsableCores(), [jobs, options](int64_t i) {
        (*jobs)[i].status = VideoReader::Open((*jobs)[i].path, options).status();
      });
  const int64_t total = std::ssize(*jobs);
  workers.Allow(total);
  ProgressBar bar(total, "videos");
  int64_t failures = 0;
  for (int64_t done = 0; done < total; bar.Update(++done)) {
    FF_RETURN_IF_ERROR(workers.Await(done + 1));
    FF_RETURN_IF_ERROR(options.index_cache->write_status());
    if ((*jobs)[done].status.ok()) continue;
    bar.Clear();
    PrintError((*jobs)[done].status);
    ++failures;
  }
  bar.Clear();
  std::cout << "Indexed " << total - failures << " videos into " << arguments.cache << "\n";
  return failures == 0 ? absl::OkStatus()
                       : DataLoss(failures, " of ", total, " videos cannot be read");
}

}  // namespace framefeed::command

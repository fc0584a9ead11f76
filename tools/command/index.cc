#include <iostream>

#include "framefeed/core/status.h"
#include "framefeed/core/threads/cpu_count.h"
#include "framefeed/core/threads/ordered_workers.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/io/known_files.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/location.h"
#include "framefeed/io/tar/tar_file.h"
#include "framefeed/table/listing/media.h"
#include "framefeed/table/listing/shards.h"
#include "framefeed/tools/command/progress_bar.h"
#include "framefeed/tools/command/verbs.h"

namespace framefeed::command {
namespace {

using Paths = std::vector<std::string>;

bool IsTarName(std::string_view name) { return WithoutQuery(name).ends_with(".tar"); }

// Runs a step for each file, and prints those that fail. Returns the others.
absl::StatusOr<Paths> ForEach(const Paths& paths, const char* noun, int threads,
                              const std::function<absl::Status(const std::string&)>& step,
                              const std::function<absl::Status()>& write_status) {
  const int64_t total = std::ssize(paths);
  const auto statuses = std::make_shared<std::vector<absl::Status>>(total);
  internal::OrderedWorkers workers(threads, [=](int64_t i) { (*statuses)[i] = step(paths[i]); });
  workers.Allow(total);
  ProgressBar bar(total, noun);
  Paths done;
  for (int64_t i = 0; i < total; bar.Update(++i)) {
    FF_RETURN_IF_ERROR(workers.Await(i + 1));
    FF_RETURN_IF_ERROR(write_status());
    if ((*statuses)[i].ok()) {
      done.push_back(paths[i]);
    } else {
      bar.Clear();
      PrintError((*statuses)[i]);
    }
  }
  bar.Clear();
  return done;
}

struct Inputs {
  absl::Status Add(const std::string& input) {
    if (IsTarName(input) && internal::TarPath::Of(input)) {
      FF_ASSIGN_OR_RETURN(const Paths shards, internal::FindShards({input}));
      tar_files.insert(tar_files.end(), shards.begin(), shards.end());
      return absl::OkStatus();
    }
    FF_ASSIGN_OR_RETURN(const bool folder, IsFolder(input));
    if (!folder) {
      videos.push_back(input);
      return absl::OkStatus();
    }
    FF_ASSIGN_OR_RETURN(const Paths names, ListFiles(input, [](std::string_view name) {
                          return internal::IsVideoName(name) || IsTarName(name);
                        }));
    if (names.empty())
      return InvalidArgument(input,
                             ": there is no video in it or its sub-folders, and no tar file");
    for (const std::string& name : names)
      (IsTarName(name) ? tar_files : videos).push_back(JoinListed(input, name));
    return absl::OkStatus();
  }

  Paths videos;
  Paths tar_files;
};

}  // namespace

absl::Status Index(const IndexArguments& arguments) {
  if (arguments.cache.empty()) return InvalidArgument("--cache needs a folder");
  const int threads = arguments.threads > 0 ? arguments.threads : UsableCores();
  const Resources resources = internal::ForDataset({}, arguments.cache);
  const VideoReaderOptions options = {
      .index_cache = std::make_shared<IndexCache>(arguments.cache, 0), .resources = resources};
  const auto write_status = [&] {
    FF_RETURN_IF_ERROR(resources.files->folder()->write_status());
    return options.index_cache->write_status();
  };
  Inputs inputs;
  for (const std::string& input : arguments.inputs) FF_RETURN_IF_ERROR(inputs.Add(input));

  const auto save_table = [resources](const std::string& path) {
    return ListFiles(path, internal::IsVideoName, resources).status();
  };
  FF_ASSIGN_OR_RETURN(const Paths tar_files,
                      ForEach(inputs.tar_files, "tar files", threads, save_table, write_status));
  for (const std::string& tar_file : tar_files) {
    FF_ASSIGN_OR_RETURN(const Paths names, ListFiles(tar_file, internal::IsVideoName, resources));
    for (const std::string& name : names) inputs.videos.push_back(JoinPath(tar_file, name));
  }
  const auto save_index = [options](const std::string& path) {
    return VideoReader::Open(path, options).status();
  };
  FF_ASSIGN_OR_RETURN(const Paths videos,
                      ForEach(inputs.videos, "videos", threads, save_index, write_status));

  std::cout << "Indexed " << videos.size() << " videos";
  if (!tar_files.empty()) std::cout << " and " << tar_files.size() << " tar files";
  std::cout << " into " << arguments.cache << "\n";
  if (const size_t failures = inputs.tar_files.size() - tar_files.size(); failures > 0)
    return DataLoss(failures, " of ", inputs.tar_files.size(), " tar files cannot be read");
  const size_t failures = inputs.videos.size() - videos.size();
  return failures == 0 ? absl::OkStatus()
                       : DataLoss(failures, " of ", inputs.videos.size(), " videos cannot be read");
}

}  // namespace framefeed::command

#include "framefeed/datasets/yolo/split_labels.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "framefeed/core/limits.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/cpu_count.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/core/threads/ordered_workers.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/yolo/label_paths.h"
#include "framefeed/io/byte_source.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {
namespace {

constexpr int64_t kFilesPerTask = 16;
// These threads mostly wait for a server.
constexpr int kRemoteThreads = 16;

// What the threads share. One that is stuck in a file may outlive an interrupted call.
struct Job {
  absl::StatusOr<YoloLabelFile> Read(const std::string& path) const {
    if (path.empty()) return absl::NotFoundError("");
    FF_RETURN_IF_ERROR(CheckInterrupt());
    FF_ASSIGN_OR_RETURN(const std::string bytes,
                        ReadFile(path, limits::kAnnotationBytes, resources));
    return WithContext(ParseYoloLabelFile(bytes, format), path);
  }

  std::vector<std::string> paths;
  YoloRowFormat format;
  Resources resources;
  std::vector<absl::StatusOr<YoloLabelFile>> files;
};

absl::StatusOr<std::vector<absl::StatusOr<YoloLabelFile>>> ReadAll(
    const std::vector<std::string>& paths, const YoloRowFormat& format,
    const Resources& resources) {
  const auto job = std::make_shared<Job>(Job{paths, format, resources});
  job->files.resize(paths.size());
  const int64_t count = std::ssize(paths);
  const int64_t tasks = (count + kFilesPerTask - 1) / kFilesPerTask;
  const int threads = std::ranges::any_of(paths, IsUrl) ? kRemoteThreads : UsableCores();
  OrderedWorkers workers(static_cast<int>(std::min<int64_t>(threads, tasks)), [job, count](
                                                                                  int64_t task) {
    for (int64_t i = task * kFilesPerTask; i < std::min((task + 1) * kFilesPerTask, count); ++i) {
      job->files[i] = Guarded([&] { return job->Read(job->paths[i]); });
      if (!job->files[i].ok() && !BlamesTheFile(job->files[i].status())) return;
    }
  });
  workers.Allow(tasks);
  for (int64_t i = 0; i < count; ++i) {
    if (i % kFilesPerTask == 0) FF_RETURN_IF_ERROR(workers.Await(i / kFilesPerTask + 1));
    if (!job->files[i].ok() && !BlamesTheFile(job->files[i].status()))
      return job->files[i].status();
  }
  return std::move(job->files);
}

// Lists the cases of one kind for `framefeed check`, and otherwise prints the first with a count.
void WarnOfEach(std::vector<Warning> warnings, std::string_view what) {
  if (warnings.empty()) return;
  Warning summary = warnings[0];
  absl::StrAppend(&summary.message, "; ", what, ": ", warnings.size());
  summary.remedy = "`framefeed check` lists them";
  summary.shown = Warning::Shown::kOnlyPrinted;
  Warn(std::move(summary));
  for (Warning& warning : warnings) {
    warning.shown = Warning::Shown::kOnlyCollected;
    Warn(std::move(warning));
  }
}

// A few backgrounds are usual. Many, or label files that are left over, suggest wrong names.
void WarnOfUnpaired(const std::vector<std::string>& bare_images, int64_t images,
                    const std::vector<std::string>& without_image) {
  if (!without_image.empty()) {
    Warn({Warning::Kind::kLeftOut, without_image[0],
          absl::StrCat("no image has its name; label files like it: ", without_image.size()),
          "add their images, or name them after those",
          bare_images.empty() ? Warning::Shown::kOnlyCollected : Warning::Shown::kAlways});
  }
  if (bare_images.empty()) return;
  const bool is_usual = without_image.empty() && 4 * std::ssize(bare_images) <= images;
  Warn({Warning::Kind::kGuessed, bare_images[0],
        absl::StrCat("it has no label file, and so no objects; images like it: ",
                     bare_images.size(), " of ", images),
        "give each background an empty label file",
        is_usual ? Warning::Shown::kOnlyCollected : Warning::Shown::kAlways});
}

}  // namespace

absl::StatusOr<std::vector<YoloSample>> ReadYoloLabels(const YoloImages& images,
                                                       const YoloRowFormat& format,
                                                       bool skips_bad_labels,
                                                       const Resources& resources) {
  FF_ASSIGN_OR_RETURN(const YoloLabelPaths labels, FindYoloLabels(images, resources));
  FF_ASSIGN_OR_RETURN(auto files, ReadAll(labels.paths, format, resources));
  std::vector<YoloSample> samples;
  std::vector<std::string> bare_images;
  std::vector<Warning> bad_files;
  std::vector<Warning> lost_rows;
  absl::Status first_fault;
  for (size_t i = 0; i < files.size(); ++i) {
    const std::string& path = labels.paths[i];
    // On disk the file was listed, so there it is a broken link that cannot be found.
    if (absl::IsNotFound(files[i].status()) && (path.empty() || IsUrl(path))) {
      bare_images.push_back(images.paths[i]);
      samples.push_back({images.paths[i]});
    } else if (files[i].ok()) {
      for (const std::string& cause : files[i]->left_out) {
        lost_rows.push_back({Warning::Kind::kBadAnnotation, path, cause + ", so it is left out",
                             "correct or remove the row"});
      }
      samples.push_back({images.paths[i], path, std::move(files[i]->objects)});
    } else {
      first_fault.Update(files[i].status());
      const std::string cause = CauseOf(files[i].status(), path);
      if (skips_bad_labels) {
        bad_files.push_back({Warning::Kind::kLeftOut, path, cause, "correct the file"});
      } else {
        FF_RETURN_IF_ERROR(Refuse({Warning::Kind::kBadAnnotation, path, cause,
                                   "correct it, or set skip_bad_labels to leave its image out"}));
      }
    }
  }
  if (samples.size() == bare_images.size()) {
    FF_RETURN_IF_ERROR(first_fault);
    return InvalidArgument("none of the split's ", samples.size(),
                           " images has a label file, such as ", UsualLabelPathOf(images.paths[0]),
                           "; for images without labels, set test_mode");
  }
  WarnOfEach(std::move(bad_files), "images left out for bad labels");
  WarnOfEach(std::move(lost_rows), "rows left out");
  WarnOfUnpaired(bare_images, std::ssize(samples), labels.without_image);
  return samples;
}

}  // namespace framefeed::internal

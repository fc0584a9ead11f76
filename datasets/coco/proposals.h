#pragma once

#include <array>
#include <string>
#include <vector>

#include "framefeed/io/zip_archive.h"

namespace framefeed::internal {

// Region proposals in a NumPy .npz file, as numpy.savez(path, *arrays) writes it: an array for each
// image, (n, 4) corners or (n, 5) with a score. Each is read when it is needed. Thread-safe.
class ProposalFile {
 public:
  struct Proposals {
    std::vector<std::array<float, 4>> corners;
    bool scored = false;
    std::vector<float> scores;
  };

  static absl::StatusOr<ProposalFile> Open(std::shared_ptr<const ByteSource> source,
                                           int64_t images);

  // Whether those that have rows have scores, going by the first.
  bool scored() const { return scored_; }
  // The first `limit` of an image, which is counted in the annotation file's list.
  absl::StatusOr<Proposals> Read(int64_t image, int64_t limit) const;

 private:
  std::string name_;
  ZipArchive archive_;
  std::vector<int64_t> members_;  // By image.
  bool scored_ = false;
};

}  // namespace framefeed::internal

#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "framefeed/io/formats/npy_array.h"
#include "framefeed/io/formats/zip_archive.h"

namespace framefeed::internal {

// The shape of one image's proposals: (n, 4) corners, or (n, 5) with a score. An empty list counts
// as (0, 4). Fails for any other, or if `type`, as in NpyArray, is not one of numbers.
absl::StatusOr<std::vector<int64_t>> ProposalShape(std::string_view type,
                                                   std::vector<int64_t> shape);

// The arrays of a NumPy .npz file, as numpy.savez(path, *arrays) writes it. Each is read when it is
// needed. Thread-safe.
class ProposalArrays {
 public:
  static absl::StatusOr<ProposalArrays> Open(std::shared_ptr<const ByteSource> source);

  int64_t size() const { return std::ssize(members_); }
  // What errors call an array.
  std::string NameOf(int64_t image) const;
  // With a ProposalShape, and data that fits it.
  absl::StatusOr<NpyArray> Read(int64_t image) const;

 private:
  std::string name_;
  ZipArchive archive_;
  std::vector<int64_t> members_;  // By image.
};

// Region proposals from such a file, which has an array for each image. Thread-safe.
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
  ProposalArrays arrays_;
  bool scored_ = false;
};

}  // namespace framefeed::internal

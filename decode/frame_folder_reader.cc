#include "framefeed/decode/frame_folder_reader.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "framefeed/core/lru_cache.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/core/threads/per_process.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/decode/internal/images/image_identity.h"
#include "framefeed/io/frame_names.h"
#include "framefeed/io/location.h"
#include "framefeed/kernels/gpu/gpu.h"
#include "framefeed/kernels/renderer.h"

namespace framefeed {

namespace {

// Exact for whole rates, for decimals such as 12.5, and for those such as 30000/1001.
Rational RateOf(double fps) {
  constexpr int64_t kSteps = int64_t{1001} * 1000 * 900;
  const int64_t numerator = std::llround(fps * kSteps);
  const int64_t common = std::gcd(numerator, kSteps);
  return {numerator / common, kSteps / common};
}

std::string Unified(std::string_view name) {
  return absl::StrReplaceAll(absl::AsciiStrToLower(name), {{"jpeg", "jpg"}});
}

// Tells one list of files from another, in a text that does not grow with it.
std::string NameOfAll(const std::vector<std::string>& paths) {
  if (paths.size() == 1) return paths[0];
  const size_t hash = std::hash<std::string>()(absl::StrJoin(paths, std::string_view("\0", 1)));
  return paths.empty() ? "" : absl::StrCat(paths[0], std::string_view("\0", 1), hash);
}

}  // namespace

class FrameFolderReader::Pixels final : public PixelSource {
 public:
  Pixels(std::vector<std::string> paths, Size size, const FrameFolderOptions& options)
      : paths_(std::move(paths)), size_(size), options_(options), files_(NameOfAll(paths_)) {}

  const std::vector<std::string>& paths() const { return paths_; }
  PixelFormat format() const override { return {.size = size_}; }

  std::string identity() const override {
    return internal::ImageIdentity(files_, frame_size(), options_.image)
        .value_or(PixelSource::identity());
  }

  absl::Status Decode(Targets targets, internal::RenderPass& pass) const override {
    return ForEachFrame(targets, [&](int64_t frame, std::span<FrameTarget> same) {
      return RenderFrame(frame, same, pass);
    });
  }

  absl::StatusOr<bool> DecodeToGpu(Targets targets, internal::GpuStaging& staging) const override {
    FF_RETURN_IF_ERROR(ForEachFrame(targets, [&](int64_t frame, std::span<FrameTarget> same) {
      FF_ASSIGN_OR_RETURN(const auto image, OpenFrame(frame));
      return image->DecodeToGpu(same, staging).status();
    }));
    return true;
  }

 private:
  // The targets that `visit` gets are for frame 0, as an image has no other.
  template <typename Visit>
  static absl::Status ForEachFrame(std::span<const FrameTarget> all, Visit visit) {
    std::vector<FrameTarget> targets(all.begin(), all.end());
    std::ranges::sort(targets, {}, &FrameTarget::frame);
    for (auto next = targets.begin(); next != targets.end();) {
      FF_RETURN_IF_ERROR(CheckInterrupt());
      const std::span same =
          std::ranges::equal_range(next, targets.end(), next->frame, {}, &FrameTarget::frame);
      const int64_t frame = next->frame;
      for (FrameTarget& target : same) target.frame = 0;
      FF_RETURN_IF_ERROR(visit(frame, same));
      next += std::ssize(same);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::shared_ptr<const PixelSource>> OpenFrame(int64_t frame) const {
    FF_ASSIGN_OR_RETURN(auto image, OpenImage(paths_[frame], options_.image));
    const Size size = image->frame_size();
    if (size == size_) return image;
    return DataLoss(paths_[frame], ": it is ", size.width, "x", size.height, ", but ", paths_[0],
                    " is ", size_.width, "x", size_.height);
  }

  absl::Status RenderFrame(int64_t frame, Targets targets, internal::RenderPass& pass) const {
    std::shared_ptr<const Tensor> pixels = cache_.Lock()->Find(frame);
    if (!pixels) {
      FF_ASSIGN_OR_RETURN(const auto image, OpenFrame(frame));
      if (options_.cache_bytes < int64_t{3} * size_.height * size_.width)
        return image->Decode(targets, pass);
      FF_ASSIGN_OR_RETURN(const Tensor decoded, Picture::Images(image).Render());
      pixels = std::make_shared<Tensor>(decoded);
      cache_.Lock()->Insert(frame, pixels, decoded.bytes(), options_.cache_bytes);
    }
    for (const FrameTarget& target : targets) {
      kernels::Renderer({.size = size_, .packed = true}, *target.recipe)
          .Run({{{pixels->data(), int64_t{3} * size_.width}}}, target.buffer);
      FF_RETURN_IF_ERROR(target.Filled());
    }
    return absl::OkStatus();
  }

  std::vector<std::string> paths_;
  Size size_;
  FrameFolderOptions options_;
  std::string files_;
  PerProcess<LruCache<int64_t, const Tensor>> cache_;
};

absl::StatusOr<std::shared_ptr<FrameFolderReader>> FrameFolderReader::Open(
    const std::string& folder, const FrameFolderOptions& options) try {
  const std::string suffix = Unified(options.suffix);
  FF_ASSIGN_OR_RETURN(std::vector<std::string> paths,
                      internal::ListFrames(
                          folder,
                          [&](std::string_view name) {
                            return suffix.empty() ? IsImageName(name)
                                                  : Unified(name).ends_with(suffix);
                          },
                          options.image.resources));
  for (std::string& path : paths) path = JoinPath(folder, path);
  return OfFiles(folder, std::move(paths), options);
} catch (...) {
  return internal::StatusOfException();
}

absl::StatusOr<std::shared_ptr<FrameFolderReader>> FrameFolderReader::OfFiles(
    std::string name, std::vector<std::string> paths, const FrameFolderOptions& options) {
  if (!(options.fps >= 1e-6 && options.fps <= 1e6))
    return InvalidArgument(name, ": fps must be from 1e-6 to 1e6");
  Size size;
  if (!paths.empty()) {
    FF_ASSIGN_OR_RETURN(size, internal::SizeOfImage(paths[0], options.image));
  }
  FF_RETURN_IF_ERROR(internal::Gpu::Of(options.device).status());
  std::shared_ptr<FrameFolderReader> reader(new FrameFolderReader(options.device));
  reader->name_ = std::move(name);
  reader->frame_rate_ = RateOf(options.fps);
  reader->pixels_ = std::make_shared<Pixels>(std::move(paths), size, options);
  return reader;
}

absl::StatusOr<Picture> DeferFrameFiles(const std::vector<std::string>& paths, int clips,
                                        const ImageOptions& options) {
  FF_REQUIRE(!paths.empty());
  // A frame that repeats is decoded once.
  std::vector<std::string> distinct;
  std::vector<int64_t> positions;
  for (const std::string& path : paths) {
    if (distinct.empty() || distinct.back() != path) distinct.push_back(path);
    positions.push_back(std::ssize(distinct) - 1);
  }
  FF_ASSIGN_OR_RETURN(const auto reader,
                      FrameFolderReader::OfFiles(paths[0], std::move(distinct),
                                                 {.cache_bytes = 0, .image = options}));
  return reader->Defer(positions, clips);
}

Size FrameFolderReader::frame_size() const { return pixels_->frame_size(); }

const std::vector<std::string>& FrameFolderReader::paths() const { return pixels_->paths(); }

absl::StatusOr<TimeSpan> FrameFolderReader::Timestamp(int64_t index) const {
  FF_ASSIGN_OR_RETURN(const int64_t frame, Resolve(index));
  return TimeSpan{static_cast<double>(frame) / fps(), static_cast<double>(frame + 1) / fps()};
}

Picture FrameFolderReader::ClipOf(std::vector<int64_t> frames, int clips) const {
  for (const int64_t frame : frames) FF_REQUIRE(frame >= 0 && frame < size());
  return Picture::Clip(pixels_, std::move(frames), clips);
}

}  // namespace framefeed

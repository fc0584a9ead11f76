#pragma once

#include <atomic>
#include <functional>
#include <span>
#include <string>

#include "absl/strings/str_cat.h"
#include "framefeed/core/data/pixel_source.h"

namespace framefeed::internal {

class GpuStaging;

// A built-in PixelSource. These can write 16-bit floats, share a pass with another object for the
// same file, and hand on each frame while it is in cache.
class NativeSource : public PixelSource {
 public:
  using Targets = std::span<const FrameTarget>;
  using Done = std::function<absl::Status(const FrameTarget&)>;

  absl::Status Render(Targets targets) const final {
    return RenderEach(targets, [](const FrameTarget&) { return absl::OkStatus(); });
  }

  // Calls `done` for each target as soon as it is filled, so targets may share a buffer.
  virtual absl::Status RenderEach(Targets targets, const Done& done) const = 0;

  // Puts the targets' frames on a GPU instead. False if it leaves that to the CPU and an upload.
  virtual absl::StatusOr<bool> Stage(Targets, GpuStaging&) const { return false; }

  // Sources with one identity give the same pixels, so either may render the other's targets.
  virtual std::string identity() const { return absl::StrCat(serial_); }

  // False if its pixels are in memory already.
  virtual bool decodes() const { return true; }

  // Frames of one group cost less together than apart, as do those after one key frame.
  virtual int64_t GroupOf(int64_t frame) const { return frame; }

 private:
  static inline std::atomic<int64_t> sources_made = 0;
  int64_t serial_ = ++sources_made;
};

}  // namespace framefeed::internal

#include "framefeed/decode/codecs/tiff_file.h"

#include <algorithm>
#include <cstdarg>
#include <cstdio>

#include "framefeed/core/limits.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"

namespace framefeed::internal {
namespace {

int KeepFirstMessage(TIFF*, void* kept, const char*, const char* format, va_list arguments) {
  char message[256];
  std::vsnprintf(message, sizeof(message), format, arguments);
  if (auto& first = *static_cast<std::string*>(kept); first.empty()) first = message;
  return 1;  // Otherwise libtiff would print it.
}

}  // namespace

TiffFile::TiffFile(std::span<char> bytes) : bytes_(bytes) {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(
      Allocated(TIFFOpenOptionsAlloc()), TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), KeepFirstMessage, &error_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), KeepFirstMessage, &warning_);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), limits::kImageBytes);
  const auto write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return 0; };
  const auto close = [](thandle_t) { return 0; };
  const auto size = [](thandle_t self) -> toff_t {
    return static_cast<TiffFile*>(self)->bytes_.size();
  };
  const auto map = [](thandle_t self, void** start, toff_t* count) {
    *start = static_cast<TiffFile*>(self)->bytes_.data();
    *count = static_cast<TiffFile*>(self)->bytes_.size();
    return 1;
  };
  const auto unmap = [](thandle_t, void*, toff_t) {};
  tiff_.reset(
      TIFFClientOpenExt("", "r", this, Read, write, Seek, close, size, map, unmap, options.get()));
  if (!tiff_) return;
  error_.clear();
  warning_.clear();
}

absl::Status TiffFile::Failure() const {
  return DataLoss("the TIFF cannot be decoded", error_.empty() ? "" : ": ", error_);
}

tmsize_t TiffFile::Read(thandle_t self, void* buffer, tmsize_t size) {
  TiffFile& file = *static_cast<TiffFile*>(self);
  const std::span<char> rest =
      file.bytes_.subspan(std::min<uint64_t>(file.position_, file.bytes_.size()));
  const tmsize_t count = std::min<tmsize_t>(size, std::ssize(rest));
  std::copy_n(rest.begin(), count, static_cast<char*>(buffer));
  file.position_ += count;
  return count;
}

toff_t TiffFile::Seek(thandle_t self, toff_t offset, int whence) {
  TiffFile& file = *static_cast<TiffFile*>(self);
  const uint64_t base = whence == SEEK_END   ? file.bytes_.size()
                        : whence == SEEK_CUR ? file.position_
                                             : 0;
  return file.position_ = base + offset;
}

}  // namespace framefeed::internal

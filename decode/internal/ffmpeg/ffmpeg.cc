#include "framefeed/decode/internal/ffmpeg/ffmpeg.h"

extern "C" {
#include <libavutil/imgutils.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/murmur3.h>
#include <libavutil/pixdesc.h>
}

namespace framefeed::internal {
namespace {

class Hasher {
 public:
  Hasher() { av_murmur3_init(state_.get()); }

  void Add(const uint8_t* bytes, size_t count) { av_murmur3_update(state_.get(), bytes, count); }

  uint64_t Finish() {
    uint8_t digest[16];
    av_murmur3_final(state_.get(), digest);
    return AV_RL64(digest);
  }

 private:
  std::unique_ptr<AVMurMur3, decltype(&av_free)> state_{Allocated(av_murmur3_alloc()), av_free};
};

}  // namespace

std::string ErrorText(int error) {
  char text[AV_ERROR_MAX_STRING_SIZE];
  return av_make_error_string(text, sizeof(text), error);
}

uint64_t StableHash(Bytes bytes) {
  Hasher hasher;
  hasher.Add(bytes.data(), bytes.size());
  return hasher.Finish();
}

uint64_t HashPlanes(const AVFrame& frame) {
  const auto format = static_cast<AVPixelFormat>(frame.format);
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(format);
  Hasher hasher;
  for (int plane = 0; plane < av_pix_fmt_count_planes(format); ++plane) {
    const int rows =
        AV_CEIL_RSHIFT(frame.height, plane == 1 || plane == 2 ? layout.log2_chroma_h : 0);
    const int bytes = av_image_get_linesize(format, frame.width, plane);
    for (int64_t y = 0; y < rows; ++y)
      hasher.Add(frame.data[plane] + y * frame.linesize[plane], bytes);
  }
  if (format == AV_PIX_FMT_PAL8) hasher.Add(frame.data[1], AVPALETTE_SIZE);
  return hasher.Finish();
}

void QuietenFfmpeg() {
  [[maybe_unused]] static const bool once = [] {
    if (av_log_get_level() == AV_LOG_INFO) av_log_set_level(AV_LOG_QUIET);
    return true;
  }();
}

}  // namespace framefeed::internal

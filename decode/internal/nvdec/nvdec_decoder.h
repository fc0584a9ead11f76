#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "framefeed/decode/internal/ffmpeg/decoder.h"
#include "framefeed/decode/internal/index/video_file.h"
#include "framefeed/kernels/gpu/gpu.h"

namespace framefeed::internal {

// Why this GPU does not decode such pictures, or empty if it does. Without a size, any counts.
std::string WhyNotOnNvdec(Gpu& gpu, AVCodecID codec, int bits, std::optional<Size> coded = {});

// How many engines decode it.
int EnginesFor(Gpu& gpu, AVCodecID codec);

// One of FFmpeg's decoders on NVDEC, with a stream of its own. FFmpeg loads the driver's libraries
// itself, and sets the hardware up at the first packet. Decode only within a RelaxedCapture.
//
// Its frames are NVDEC's own output surfaces, of which it has few. Hold no more than two, and drop
// them before the decoder. Work that is queued on the stream may still read one that is dropped.
class NvdecDecoder {
 public:
  struct Room {
    int spare_surfaces = 0;  // Beyond what the first stream needs.
    int least_delay = 0;     // The frames that it holds back to put them in order.
  };

  // Why the hardware was not set up.
  struct Refusal {
    std::string reason;  // Empty if there was none.
    bool may_be_memory = false;
  };

  static absl::StatusOr<std::shared_ptr<NvdecDecoder>> Open(Gpu& gpu, const VideoFile& file,
                                                            Room room);
  ~NvdecDecoder();

  Decoder& decoder() { return *decoder_; }
  Refusal refusal() const;
  // An estimate, as the driver does not tell.
  int64_t device_bytes() const;

  // The parameter sets that it holds: a container's, and perhaps later ones from packets.
  std::string extradata;
  bool saw_headers = false;

 private:
  NvdecDecoder(Gpu& gpu, std::shared_ptr<void> stream) : gpu_(gpu), stream_(std::move(stream)) {}

  // FFmpeg calls these, from threads of its own too.
  static AVPixelFormat ChooseFormat(AVCodecContext* context, const AVPixelFormat* offered);
  static int GetBuffer(AVCodecContext* context, AVFrame* frame, int flags);
  static void RelaxFfmpegsThread(const AVCodecContext& context);

  Gpu& gpu_;
  std::shared_ptr<void> stream_;
  mutable std::mutex mutex_;
  Refusal refusal_;
  std::optional<Decoder> decoder_;
};

}  // namespace framefeed::internal

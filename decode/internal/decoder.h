#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "framefeed/decode/internal/ffmpeg.h"

namespace framefeed::internal {

// Turns packets into frames, and tells which packet each frame came from.
class Decoder {
 public:
  enum class Output { kFrame, kNeedsInput, kEnd, kError };

  struct Hardware {
    AVBufferRef* device;
    AVPixelFormat (*choose_format)(AVCodecContext*, const AVPixelFormat*);
    std::shared_ptr<void> kept;  // Until just before the decoder closes.
  };

  // `x264_build` selects FFmpeg's workarounds for old encoders, which it otherwise learns only by
  // decoding the first packet; -1 if unknown.
  static absl::StatusOr<Decoder> Open(const AVCodecParameters& codec, AVRational time_base,
                                      int threads, int x264_build = -1,
                                      const Hardware* hardware = nullptr);

  bool on_hardware() const { return context_->hw_device_ctx != nullptr; }

  // False if the packet is damaged. With several threads, the fault may be an earlier packet's.
  [[nodiscard]] bool Send(AVPacket& packet, int32_t number);
  // Makes the frames that are held back come out; Flush must come before the next Send.
  void Drain();
  void Flush();

  Output Receive(AVFrame& frame);

  // The number that the frame's packet was sent with, or -1.
  static int32_t PacketOf(const AVFrame& frame);
  static bool IsDamaged(const AVFrame& frame);

 private:
  Decoder(CodecContextPtr context, std::shared_ptr<void> kept)
      : context_(std::move(context)), kept_(std::move(kept)) {}

  CodecContextPtr context_;
  std::shared_ptr<void> kept_;
  bool draining_ = false;
};

}  // namespace framefeed::internal

#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "framefeed/decode/internal/ffmpeg/ffmpeg.h"
#include "framefeed/decode/internal/ffmpeg/h264_thread_guard.h"
#include "framefeed/decode/internal/ffmpeg/vp9_thread_guard.h"

namespace framefeed::internal {

// Turns packets into frames, and tells which packet each frame came from.
class Decoder {
 public:
  enum class Output { kFrame, kNeedsInput, kEnd, kError };

  // Sets a context up for hardware, just before it is opened.
  using HardwareSetup = std::function<void(AVCodecContext&)>;

  // `x264_build` selects FFmpeg's workarounds for old encoders, which it otherwise learns only by
  // decoding the first packet; -1 if unknown.
  static absl::StatusOr<Decoder> Open(const AVCodecParameters& codec, AVRational time_base,
                                      int threads, int x264_build = -1,
                                      const HardwareSetup& hardware = nullptr);

  Decoder(Decoder&&) = default;
  Decoder& operator=(Decoder&&) = default;
  ~Decoder();

  const AVCodecContext& context() const { return *context_; }

  // False if the packet is damaged. With several threads, the fault may be an earlier packet's.
  [[nodiscard]] bool Send(AVPacket& packet, int32_t number);
  // Makes the frames that are held back come out; Flush must come before the next Send.
  void Drain();
  void Flush();

  // Decodes a packet only so that its headers are in force, and flushes.
  void LearnHeaders(AVPacket& packet);

  Output Receive(AVFrame& frame);

  // The number that the frame's packet was sent with, or -1.
  static int32_t PacketOf(const AVFrame& frame);
  static bool IsDamaged(const AVFrame& frame);

 private:
  struct Times {
    int64_t pts;
    int64_t dts;
    int64_t duration;
  };

  Decoder(std::unique_ptr<Vp9ThreadGuard> vp9_guard, std::optional<H264ThreadGuard> h264_guard,
          CodecContextPtr context);

  // Passes on the result of a call to the codec.
  int Noted(int result);
  void CollectPendingErrors();
  // Sends the next packet that draining needs, of which the last is empty.
  int SendForDraining();
  void RestoreTimes(AVFrame& frame);

  // Each is set only for its codec on several threads of the CPU.
  std::unique_ptr<Vp9ThreadGuard> vp9_guard_;
  std::optional<H264ThreadGuard> h264_guard_;
  CodecContextPtr context_;
  bool draining_ = false;
  bool sent_end_ = false;
  bool unsafe_to_free_ = false;
  // A VP9 or AV1 packet may show an earlier frame again. FFmpeg's own decoders then give that
  // frame's old `opaque`, and renew only its timestamps. So there a packet's number travels as its
  // timestamps, while the true ones wait here.
  bool numbers_by_time_;
  std::map<int64_t, Times> true_times_;
};

}  // namespace framefeed::internal

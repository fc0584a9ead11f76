#include "framefeed/decode/internal/video/cpu_device.h"

#include <optional>

#include "framefeed/core/status.h"

namespace framefeed::internal {
namespace {

// The frame threads of FFmpeg's MPEG-4 decoder may hand a picture out before it is marked as
// damaged. Only hashes would then show the damage.
bool ThreadsHideDamage(const VideoFile& file) {
  return file.stream.codec->codec_id == AV_CODEC_ID_MPEG4 &&
         file.index.method != VideoIndex::Method::kDecode;
}

class Cpu final : public DecodeDevice {
 public:
  Cpu(const VideoFile& file, int threads) : file_(file), threads_(threads) {}

  bool sees_damage() const override { return true; }

  absl::StatusOr<Decoder*> Restart(AVPacket&, const PacketFacts&, const SequenceFacts&,
                                   Start start) override {
    if (decoder_ && start == Start::kFlushed) {
      decoder_->Flush();
      return &*decoder_;
    }
    decoder_.reset();
    const int threads = start == Start::kCareful ? 1 : threads_;
    FF_ASSIGN_OR_RETURN(decoder_, Decoder::Open(*file_.stream.codec, file_.stream.time_base,
                                                threads, file_.index.x264_build));
    return &*decoder_;
  }

  absl::Status Abandon() override {
    decoder_.reset();
    return absl::OkStatus();
  }

 private:
  const VideoFile& file_;
  int threads_;
  std::optional<Decoder> decoder_;
};

}  // namespace

std::unique_ptr<DecodeDevice> CpuDevice(const VideoFile& file, int threads) {
  return std::make_unique<Cpu>(file, ThreadsHideDamage(file) ? 1 : threads);
}

}  // namespace framefeed::internal

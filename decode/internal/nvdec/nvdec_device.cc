#include "framefeed/decode/internal/nvdec/nvdec_device.h"

#include <algorithm>
#include <string>
#include <utility>

#include "framefeed/decode/internal/nvdec/nvdec_decoder.h"
#include "framefeed/decode/internal/nvdec/nvdec_frames.h"

namespace framefeed::internal {
namespace {

// Every H.264 decoder has room for this many, so that it can go on with most encoders' streams.
constexpr int kUsualReferenceFrames = 4;
constexpr int kUsualDelay = 2;

std::string WhyNotThisFile(Gpu& gpu, const VideoFile& file) {
  if (std::string reason = WhyNotOnNvdec(gpu, file.stream.codec->codec_id, 8); !reason.empty())
    return reason;
  if (file.index.method == VideoIndex::Method::kDecode)
    return "it is indexed by decoding, and only the CPU can check its frames";
  if (!file.index.header_changes.empty()) return kHeadersChange;
  // NVDEC rounds such a size up, and FFmpeg then looks for the chroma in the wrong place.
  if (const Size size = file.index.coded_size; size.height % 2 == 1 || size.width % 2 == 1)
    return "its width or height is odd";
  const auto [top, bottom, left, right] = file.stream.crop;
  return top > 0 || left > 0 ? "its container crops it at the top or the left" : "";
}

// Setting NVDEC up takes longer than decoding a clip. So a decoder waits in the GPU's pool for the
// next file with the same kind of pictures, and is then given that file's parameter sets.
class Nvdec final : public DecodeDevice {
 public:
  Nvdec(Gpu& gpu, const VideoFile& file, bool takes_turn)
      : gpu_(gpu), file_(file), codec_(*file.stream.codec), takes_turn_(takes_turn) {}
  ~Nvdec() override { KeepForOtherFiles(); }

  bool sees_damage() const override { return false; }

  absl::StatusOr<Decoder*> Restart(AVPacket& packet, const PacketFacts& facts,
                                   const SequenceFacts& sequence, Start) override {
    if (const std::string reason = WhyNotThisFile(gpu_, file_); !reason.empty())
      return NeedsTheCpu(reason);
    if (takes_turn_ && !turn_) {
      FF_ASSIGN_OR_RETURN(turn_, gpu_.decoders().TakeTurn(EnginesFor(gpu_, codec_.codec_id)));
    }
    if (const std::string kind = KindOf(sequence); !nvdec_ || kind != kind_) {
      KeepForOtherFiles();
      kind_ = kind;
      nvdec_ = std::static_pointer_cast<NvdecDecoder>(gpu_.decoders().Take(kind));
    }
    // A flush keeps parameter sets that came with packets, and those may not suit this entry.
    if (nvdec_ && nvdec_->saw_headers && !facts.has_sequence_header) nvdec_.reset();
    if (nvdec_) {
      nvdec_->decoder().Flush();
      FF_RETURN_IF_ERROR(HandOverExtradata(packet));
    } else {
      auto opened = NvdecDecoder::Open(gpu_, file_, RoomFor(sequence));
      if (!opened.ok()) return NeedsTheCpu(opened.status().message());
      nvdec_ = *std::move(opened);
    }
    return &nvdec_->decoder();
  }

  void NoteHeaders(const SequenceFacts& sequence) override {
    nvdec_->saw_headers = true;
    // Its surfaces and colour tags are no longer those of the kind that it was made for.
    if (KindOf(sequence) != kind_) kind_.clear();
  }

  absl::Status Accept(const AVFrame& frame) override {
    if (Size{frame.height, frame.width} != file_.index.coded_size)
      return NeedsTheCpu("NVDEC gives a frame of it at another size than its first");
    if (!FormatOnGpu(frame, file_)) return NeedsTheCpu("the GPU's kernel lacks its colour matrix");
    return absl::OkStatus();
  }

  absl::Status Abandon() override {
    const NvdecDecoder::Refusal refusal = std::exchange(nvdec_, nullptr)->refusal();
    if (refusal.may_be_memory && !std::exchange(freed_idle_memory_, true))
      return gpu_.FreeIdleMemory();
    // Only the CPU's decoders are trusted to tell what is wrong with a file.
    return NeedsTheCpu(refusal.reason.empty() ? "NVDEC failed on it, so it may be damaged"
                                              : refusal.reason);
  }

 private:
  NvdecDecoder::Room RoomFor(const SequenceFacts& sequence) const {
    if (codec_.codec_id != AV_CODEC_ID_H264) return {};
    const int more_references = std::max(kUsualReferenceFrames - sequence.reference_frames, 0);
    return {.spare_surfaces = more_references + std::max(kUsualDelay, codec_.video_delay),
            .least_delay = kUsualDelay};
  }

  // All that a decoder keeps through a flush and new parameter sets: its surfaces, and what it took
  // from the container.
  std::string KindOf(const SequenceFacts& sequence) const {
    std::string kind;
    for (const int value : std::initializer_list<int>{
             codec_.codec_id, file_.index.coded_size.height, file_.index.coded_size.width,
             codec_.height, codec_.width, codec_.color_space, codec_.color_range, codec_.color_trc,
             codec_.color_primaries, std::max(codec_.video_delay, kUsualDelay),
             std::max(sequence.reference_frames, kUsualReferenceFrames)}) {
      absl::StrAppend(&kind, value, " ");
    }
    // Without extradata, units are framed in another way, and nothing could tell the decoder so.
    absl::StrAppend(&kind, Extradata().empty() ? "bare " : "", sequence.picture_format);
    return sequence.picture_format.empty() ? absl::StrCat(kind, Extradata()) : kind;
  }

  std::string_view Extradata() const {
    return {reinterpret_cast<const char*>(codec_.extradata),
            static_cast<size_t>(codec_.extradata_size)};
  }

  absl::Status HandOverExtradata(AVPacket& packet) {
    // Those that came with packets may have replaced the container's.
    if (Extradata().empty() || (nvdec_->extradata == Extradata() && !nvdec_->saw_headers))
      return absl::OkStatus();
    uint8_t* const room =
        av_packet_new_side_data(&packet, AV_PKT_DATA_NEW_EXTRADATA, Extradata().size());
    if (room == nullptr) return absl::AbortedError("there is no memory for a packet");
    std::ranges::copy(Extradata(), room);
    nvdec_->extradata = Extradata();
    return absl::OkStatus();
  }

  void KeepForOtherFiles() {
    const std::shared_ptr<NvdecDecoder> nvdec = std::exchange(nvdec_, nullptr);
    if (!nvdec || kind_.empty()) return;
    const RelaxedCapture relaxed(gpu_.driver());
    nvdec->decoder().Flush();
    gpu_.decoders().Keep(kind_, nvdec, nvdec->device_bytes(), EnginesFor(gpu_, codec_.codec_id));
  }

  Gpu& gpu_;
  const VideoFile& file_;
  const AVCodecParameters& codec_;
  bool takes_turn_;
  std::shared_ptr<void> turn_;
  std::shared_ptr<NvdecDecoder> nvdec_;
  std::string kind_;  // Empty if no other file may have the decoder.
  bool freed_idle_memory_ = false;
};

}  // namespace

std::unique_ptr<DecodeDevice> NvdecDevice(Gpu& gpu, const VideoFile& file, bool takes_turn) {
  return std::make_unique<Nvdec>(gpu, file, takes_turn);
}

bool NvdecWouldGive(Gpu& gpu, const VideoFile& file, const DecodedFrame& frame) {
  const kernels::ImageFormat& format = frame.format;
  return !format.reduction && format.chroma_x.shift == 1 && format.chroma_y.shift == 1 &&
         (frame.bits == 8 || frame.bits == 10) && WhyNotThisFile(gpu, file).empty() &&
         WhyNotOnNvdec(gpu, file.stream.codec->codec_id, frame.bits, file.index.coded_size).empty();
}

}  // namespace framefeed::internal
